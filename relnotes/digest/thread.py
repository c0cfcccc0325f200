"""An issue and its comments: from the forge, from gh's JSON, or as copied from the page."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from relnotes.digest.report_parser import ReportParser
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.api import Api
from relnotes.messages import Location, Message
from relnotes.text import one_line, visible_lines

LOGIN = r"[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,98}[A-Za-z0-9_-])?"
_POST = re.compile(rf"^[ \t]*[\[［【]({LOGIN}(?:\[bot\])?)[\]］】][^\S\n]*$", re.MULTILINE)
_DELETED_USER = "ghost"
_SAVE_JSON = Message("save `gh issue view N --json title,body,comments`")


@dataclass(frozen=True)
class Post:
    """One comment."""

    login: str
    body: str


@dataclass(frozen=True)
class Thread:
    """An issue with its comments."""

    title: str
    body: str
    posts: list[Post]
    warnings: tuple[Message, ...] = ()


def fetch_thread(api: Api, number: str) -> Thread:
    """Fetch an issue and its comments from the forge."""
    issue = api.issue(number)
    posts = [_post(comment.author, comment.body) for comment in api.comments(number)]
    return Thread(one_line(issue.title), visible_lines(issue.body), posts)


def read_thread(path: Path, parser: ReportParser) -> Thread:
    """Read an issue from gh's JSON, or from text that was copied from the page."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return _from_json(text, path)
    title, *parts = _POST.split(visible_lines(text))
    if not parts:
        raise UsageError(
            Message(
                "no line such as [login] starts a post",
                hint="add them, or save `gh issue view N --json title,body,comments`",
                at=Location(str(path)),
            )
        )
    first, *others = map(Post, parts[::2], parts[1::2])
    if re.search(r"^\s*[-*•].*[@＠]", title, re.MULTILINE):  # The copy began inside the body.
        others.insert(0, first)
        first = Post("", title)
    posts: list[Post] = []
    warnings = []
    body = first.body.casefold()
    for post in others:
        is_named = f"@{post.login.casefold()}" in body
        if posts and not is_named and _is_rest_of_report(post, posts[-1], parser):
            posts[-1] = Post(posts[-1].login, f"{posts[-1].body}[{post.login}]{post.body}")
            warnings.append(
                Message(
                    "[{line}] is taken for a line of {login}'s report",
                    hint="if it starts a post, save `gh issue view N --json title,body,comments`",
                    line=post.login,
                    login=posts[-1].login,
                )
            )
        else:
            posts.append(post)
    title = one_line(title.strip().partition("\n")[0])
    return Thread(title, first.body.strip("\n"), posts, tuple(warnings))


def _is_rest_of_report(post: Post, before: Post, parser: ReportParser) -> bool:
    """A line such as `[WIP]` inside a report looks like the start of a post."""
    had = parser.read(before.body).keys()
    has = parser.read(post.body).keys()
    return "done" in had and "next" not in had and "next" in has and not has & {"name", "done"}


def _from_json(text: str, path: Path) -> Thread:
    try:
        issue = json.loads(text)
        posts = []
        for comment in issue["comments"]:
            author = comment.get("author") or comment.get("user") or {}
            posts.append(_post(author.get("login"), comment["body"] or ""))
        return Thread(one_line(issue["title"]), visible_lines(issue["body"] or ""), posts)
    except json.JSONDecodeError as error:
        raise UsageError(
            Message(
                "not JSON ({reason})",
                hint=_SAVE_JSON,
                at=Location(str(path), error.lineno),
                reason=error.msg,
            )
        ) from None
    except KeyError as error:
        raise UsageError(
            Message(
                "'{key}' is missing", hint=_SAVE_JSON, at=Location(str(path)), key=error.args[0]
            )
        ) from None
    except (TypeError, AttributeError, RecursionError, ValueError):
        raise UsageError(
            Message("this is no issue with comments", hint=_SAVE_JSON, at=Location(str(path)))
        ) from None


def _post(login: str | None, body: str) -> Post:
    return Post(one_line(login or _DELETED_USER), visible_lines(body))
