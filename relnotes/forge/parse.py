"""PRs, comments and releases, from the JSON that the forges and gh have in common."""

import re
from collections.abc import Mapping
from typing import Any

from relnotes import limits
from relnotes.forge.api import Comment, ForgeError, ForgeRelease, Issue, TooLongError
from relnotes.forge.base import NUMBER
from relnotes.records import Pull
from relnotes.text import normalize, split_list

_NUMBER = re.compile(rf"#?({NUMBER})(?:\.0)?")


def parse_pull(item: object) -> Pull:
    """Raises ValueError, naming the field, for anything that is not a pull request."""
    if not isinstance(item, dict):
        raise ValueError("this is not an object with a 'number'")
    fields = {normalize(key): value for key, value in item.items()}
    if "number" not in fields:
        raise ValueError("'number' is missing")
    number = _NUMBER.fullmatch(str(fields["number"]).strip())
    if not number:
        raise ValueError(f"'number' is {str(fields['number'])[:40]!r}, not a PR's number")
    merge_commit = _member(fields.get("mergecommit") or fields.get("mergecommitsha"), "oid")
    return Pull(
        number=int(number[1]),
        title=_text(fields, "title").strip() or None,
        labels=_labels(fields.get("labels")),
        author=_login(fields.get("author") or fields.get("user")),
        body=_text(fields, "body").replace("\r\n", "\n"),
        merge_commit=merge_commit if isinstance(merge_commit, str) else None,
    )


def parse_issue(item: Mapping[str, Any] | None, number: str) -> Issue:
    if item is None:
        raise ForgeError(f"there is no issue {number}", "check the number, and --repo")
    return Issue(_text(item, "title"), _text(item, "body") or _text(item, "description"))


def parse_comment(item: Mapping[str, Any]) -> Comment:
    author = _login(item.get("user") or item.get("author"))
    return Comment(author, _text(item, "body"))


def parse_release(item: Mapping[str, Any], url: str) -> ForgeRelease:
    return ForgeRelease(
        id=int(item["id"]),
        tag=str(item["tag_name"]),
        name=_text(item, "name"),
        body=_text(item, "body"),
        draft=bool(item.get("draft")),
        prerelease=bool(item.get("prerelease")),
        url=str(url),
    )


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        raise ValueError(f"'{key}' is not text")
    if value and len(value) > (most := limits.TITLE if key == "title" else limits.BODY):
        raise TooLongError(f"'{key}' has over {most:,} characters")
    return value or ""


def _member(value: object, key: str) -> object:
    """`value[key]` in any case for an object, else the value itself."""
    if not isinstance(value, dict):
        return value
    return next((member for name, member in value.items() if normalize(name) == key), None)


def _labels(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(split_list(value))
    if isinstance(value, dict) and "nodes" in value:
        value = value["nodes"]
    if value is None:
        return ()
    names = [_member(label, "name") for label in value] if isinstance(value, list) else [None]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("'labels' is not a list of names, or of objects with a 'name'")
    return tuple(str(name).strip() for name in names)


def _login(value: object) -> str | None:
    """One spelling for a bot, which is `app/x` to gh, `x` to GraphQL and `x[bot]` to REST."""
    login = _member(value, "login") or _member(value, "username")
    if login is not None and not isinstance(login, str):
        raise ValueError("'author' is not a login, or an object with a 'login'")
    if not login or login.lower() in ("ghost", "app/"):
        return None
    if login.startswith("app/") or _member(value, "typename") == "Bot":
        return login.removeprefix("app/").removesuffix("[bot]") + "[bot]"
    return login.strip()
