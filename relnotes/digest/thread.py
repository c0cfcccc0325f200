"""An issue and its comments: from the forge, from gh's JSON, or as copied from the page."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from relnotes.digest.report_parser import ReportParser
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.api import Api
from relnotes.text import one_line, visible_lines

LOGIN = r"[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,98}[A-Za-z0-9_-])?"
_POST = re.compile(rf"^[ \t]*[\[［【]({LOGIN}(?:\[bot\])?)[\]］】][^\S\n]*$", re.MULTILINE)
_DELETED_USER = "ghost"
_JSON_CURE = "save `gh issue view N --json title,body,comments`"


class Post(NamedTuple):
    login: str
    body: str


class Thread(NamedTuple):
    title: str
    body: str
    posts: list[Post]
    warnings: tuple[str, ...] = ()


def fetch_thread(api: Api, number: str) -> Thread:
    issue = api.issue(number)
    posts = [_post(comment.author, comment.body) for comment in api.comments(number)]
    return Thread(one_line(issue.title), visible_lines(issue.body), posts)


def read_thread(path: Path, form: ReportParser) -> Thread:
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return _from_json(text, path)
    title, *parts = _POST.split(visible_lines(text))
    if not parts:
        raise UsageError(
            f"{path}: no line such as [login] starts a post; add them, or {_JSON_CURE}"
        )
    first, *others = map(Post, parts[::2], parts[1::2])
    if re.search(r"^\s*[-*•].*[@＠]", title, re.MULTILINE):  # The copy began inside the body.
        first, others = Post("", title), [first, *others]
    posts: list[Post] = []
    warnings, named = [], first.body.casefold()
    for post in others:
        is_named = f"@{post.login.casefold()}" in named
        if posts and not is_named and _is_rest_of_report(post, posts[-1], form):
            posts[-1] = Post(posts[-1].login, f"{posts[-1].body}[{post.login}]{post.body}")
            warnings.append(
                f"[{post.login}] is taken for a line of {posts[-1].login}'s report; "
                f"if it starts a post, {_JSON_CURE}"
            )
        else:
            posts.append(post)
    title = one_line(title.strip().partition("\n")[0])
    return Thread(title, first.body.strip("\n"), posts, tuple(warnings))


def _is_rest_of_report(post: Post, before: Post, form: ReportParser) -> bool:
    """A line such as `[WIP]` inside a report looks like the start of a post."""
    had, has = form.read(before.body).keys(), form.read(post.body).keys()
    return "done" in had and "next" not in had and "next" in has and not has & {"name", "done"}


def _from_json(text: str, path: Path) -> Thread:
    try:
        issue = json.loads(text)
        posts = [
            _post((item.get("author") or item.get("user") or {}).get("login"), item["body"] or "")
            for item in issue["comments"]
        ]
        return Thread(one_line(issue["title"]), visible_lines(issue["body"] or ""), posts)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not JSON ({error.msg}); {_JSON_CURE}") from None
    except KeyError as error:
        raise UsageError(f"{path}: {error} is missing; {_JSON_CURE}") from None
    except (TypeError, AttributeError, RecursionError, ValueError):
        raise UsageError(f"{path}: this is no issue with comments; {_JSON_CURE}") from None


def _post(login: str | None, body: str) -> Post:
    return Post(one_line(login or _DELETED_USER), visible_lines(body))
