"""PRs, comments and releases, from the JSON that the forges and gh have in common."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from relnotes import limits
from relnotes.conventions.merges import NUMBER
from relnotes.forge.api import Comment, ForgeError, ForgeRelease, Issue
from relnotes.messages import Message
from relnotes.records import Pull
from relnotes.text import normalize, split_list

_NUMBER = re.compile(rf"#?({NUMBER})(?:\.0)?")


class ItemError(ValueError):
    """An item is not what it should be. The caller knows where it came from."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message


class TooLongError(ItemError):
    """A text is over its limit."""

    def __init__(self, key: str, limit: int) -> None:
        super().__init__(Message("'{key}' has over {limit:,} characters", key=key, limit=limit))
        self.key = key
        self.limit = limit


@contextmanager
def expecting(forge: str, host: str, hint: Message) -> Iterator[None]:
    """Turn an answer of another shape than the forge's into a ForgeError."""
    try:
        yield
    except TooLongError as error:
        message = Message(
            "{host} gave an item whose '{key}' has over {limit:,} characters",
            hint="shorten it there",
            host=host,
            key=error.key,
            limit=error.limit,
        )
        raise ForgeError(message) from None
    except (LookupError, TypeError, AttributeError, ValueError):
        message = Message("{host} does not answer like {forge}", hint=hint, host=host, forge=forge)
        raise ForgeError(message) from None


def parse_pull(item: object) -> Pull:
    """Read a pull request, or raise an ItemError that names the wrong field."""
    if not isinstance(item, dict):
        raise ItemError(Message("this is not an object with a 'number'"))
    fields = {normalize(key): value for key, value in item.items()}
    if "number" not in fields:
        raise ItemError(Message("'number' is missing"))
    number = _NUMBER.fullmatch(str(fields["number"]).strip())
    if not number:
        raise ItemError(
            Message("'number' is {value!r}, not a PR's number", value=str(fields["number"])[:40])
        )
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
    """Read an issue, or raise a ForgeError if there is none."""
    if item is None:
        raise ForgeError(
            Message(
                "there is no issue {number}", hint="check the number, and --repo", number=number
            )
        )
    return Issue(_text(item, "title"), _text(item, "body") or _text(item, "description"))


def parse_comment(item: Mapping[str, Any]) -> Comment:
    """Read a comment on an issue."""
    author = _login(item.get("user") or item.get("author"))
    return Comment(author, _text(item, "body"))


def parse_release(item: Mapping[str, Any], url: str) -> ForgeRelease:
    """Read a release whose page is at `url`."""
    return ForgeRelease(
        id=int(item["id"]),
        tag=str(item["tag_name"]),
        name=_text(item, "name"),
        body=_text(item, "body"),
        draft=bool(item.get("draft")),
        prerelease=bool(item.get("prerelease")),
        url=str(url),
        immutable=bool(item.get("immutable")),
    )


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        raise ItemError(Message("'{key}' is not text", key=key))
    limit = limits.TITLE if key == "title" else limits.BODY
    if value and len(value) > limit:
        raise TooLongError(key, limit)
    return value or ""


def _member(value: object, key: str) -> object:
    """Return `value[key]` in any case for an object, else the value itself."""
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
        raise ItemError(Message("'labels' is not a list of names, or of objects with a 'name'"))
    return tuple(str(name).strip() for name in names)


def _login(value: object) -> str | None:
    """Spell a bot one way: it is `app/x` to gh, `x` to GraphQL and `x[bot]` to REST."""
    login = _member(value, "login") or _member(value, "username")
    if login is not None and not isinstance(login, str):
        raise ItemError(Message("'author' is not a login, or an object with a 'login'"))
    if not login or login.lower() in ("ghost", "app/"):
        return None
    if login.startswith("app/") or _member(value, "typename") == "Bot":
        return login.removeprefix("app/").removesuffix("[bot]") + "[bot]"
    return login.strip()
