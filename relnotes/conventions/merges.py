"""The messages that forges write when they merge a pull request: one table of forms."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from relnotes.records import Commit

# Long enough for any number that is meant as one.
NUMBER = r"[1-9][0-9]{0,17}"
_LONGEST_ENDING = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class MergeMessage:
    """A pull request, as a commit message describes it."""

    forge: str
    number: int
    title: str
    branch: str | None
    owner: str | None
    """Whose repository the branch is in; empty for the project's own, None when unknown."""
    project: str | None
    """The path or the address of the project that the number counts in, if it is named."""


Match = re.Match[str]
Pattern = re.Pattern[str]


def first_line(text: str) -> str:
    """Return the first line that is not blank."""
    return text.strip().partition("\n")[0].strip()


# Where a form's pattern is looked for.


def _at_subject_start(pattern: Pattern, commit: Commit) -> Match | None:
    return pattern.match(commit.subject)


def _at_subject_end(pattern: Pattern, commit: Commit) -> Match | None:
    return pattern.search(commit.subject, max(0, len(commit.subject) - _LONGEST_ENDING))


def _last_in_body(pattern: Pattern, commit: Commit) -> Match | None:
    # The description before it may name other pull requests.
    matches = list(pattern.finditer(commit.body))
    return matches[-1] if matches else None


# How the title is read.

_GITLAB_SUBJECT = re.compile(r"Merge branch '(?P<branch>[^']+)' into '")


def _title_group(match: Match, commit: Commit) -> str:
    return match["title"]


def _title_in_body(match: Match, commit: Commit) -> str:
    return first_line(commit.body)


def _title_before_number(match: Match, commit: Commit) -> str:
    title = commit.subject[: match.start()].rstrip()
    title = title.removesuffix(f"(#{match['number']})").rstrip()
    # GitHub cuts a long subject at `…` and goes on in the body.
    if title.endswith("…"):
        rest = first_line(commit.body)
        if rest.startswith("…"):
            return title[:-1] + rest[1:]
    return title


def _title_above_trailer(match: Match, commit: Commit) -> str:
    if _GITLAB_SUBJECT.match(commit.subject):
        return first_line(commit.body[: match.start()])
    return commit.subject


# Where the branch and its owner are read, when the form's own pattern lacks them.

_GITEE_SOURCE = re.compile(
    rf"^Merge pull request !{NUMBER} from (?P<owner>[^/\n]+)/(?P<branch>\S+)", re.MULTILINE
)


def _gitlab_source(commit: Commit) -> Match | None:
    return _GITLAB_SUBJECT.match(commit.subject)


def _gitee_source(commit: Commit) -> Match | None:
    return _GITEE_SOURCE.search(commit.body)


@dataclass(frozen=True, kw_only=True)
class MergeForm:
    """One way in which a forge words a merge."""

    forge: str
    pattern: Pattern
    """It has the group `number`, and may have `title`, `branch`, `owner` and `project`."""
    find: Callable[[Pattern, Commit], Match | None] = _at_subject_start
    title: Callable[[Match, Commit], str] = _title_group
    source: Callable[[Commit], Match | None] | None = None
    """Finds the groups `branch` and `owner` elsewhere in the message."""
    default_owner: str | None = None
    """Empty where the forge names an owner only for a fork."""
    body_contains: str = ""
    """Words that the body must hold, which spares most commits a search of it."""
    always_first: bool = False
    """Tried before the forms of the project's own forge, which would misread it."""


_SQUASH = re.compile(
    rf"[(（] ?[#＃](?P<number>{NUMBER}) ?[)）](?: ?\[(?:skip ci|ci skip)\]|[.。])?$", re.IGNORECASE
)

FORMS = (
    # !5 Title (#34), where the end would pass for another forge's squash
    MergeForm(
        forge="Gitee",
        pattern=re.compile(rf"!(?P<number>{NUMBER}) (?P<title>.*)"),
        source=_gitee_source,
        always_first=True,
    ),
    # Merge pull request #12 from owner/branch
    MergeForm(
        forge="GitHub",
        pattern=re.compile(
            rf"Merge pull request #(?P<number>{NUMBER}) "
            r"from (?:(?P<owner>[^/:\s]+)[/:])?(?P<branch>\S+)$"
        ),
        title=_title_in_body,
    ),
    # Title (#12)
    MergeForm(forge="GitHub", pattern=_SQUASH, find=_at_subject_end, title=_title_before_number),
    # See merge request group/project!12
    MergeForm(
        forge="GitLab",
        pattern=re.compile(
            r"^See merge request (?P<project>\S*?)"
            rf"(?:!|(?:/-)?/merge_requests/)(?P<number>{NUMBER})$",
            re.MULTILINE,
        ),
        find=_last_in_body,
        body_contains="See merge request",
        title=_title_above_trailer,
        source=_gitlab_source,
    ),
    # Merge pull request 'Title' (#12) from owner/name:branch into main
    MergeForm(
        forge="Gitea",
        pattern=re.compile(
            rf"Merge pull request '(?P<title>.*)' \([#!](?P<number>{NUMBER})\) "
            r"from (?:(?P<owner>[^/:\s]+)/[^:\s]+:)?(?P<branch>\S+) into \S+$"
        ),
        default_owner="",
    ),
    # Title (#12)
    MergeForm(forge="Gitea", pattern=_SQUASH, find=_at_subject_end, title=_title_before_number),
    # Title (!12), with an external issue tracker
    MergeForm(
        forge="Gitea",
        pattern=re.compile(rf"\(!(?P<number>{NUMBER})\)$"),
        find=_at_subject_end,
        title=_title_before_number,
    ),
)


def forms_for(forge: str) -> list[MergeForm]:
    """Return all forms in the order to try them on a forge: its own before the others'."""
    return sorted(FORMS, key=lambda form: (not form.always_first, form.forge != forge))


def read_merge(commit: Commit, forms: Iterable[MergeForm]) -> MergeMessage | None:
    """Read a commit's message by the first form that fits it."""
    for form in forms:
        if form.body_contains not in commit.body:
            continue
        match = form.find(form.pattern, commit)
        if match:
            return _read_match(form, match, commit)
    return None


def _read_match(form: MergeForm, match: Match, commit: Commit) -> MergeMessage:
    groups = match.groupdict()
    source = form.source(commit) if form.source else None
    if source:
        groups |= source.groupdict()
    return MergeMessage(
        forge=form.forge,
        number=int(match["number"]),
        title=form.title(match, commit),
        branch=groups.get("branch"),
        owner=groups.get("owner") or form.default_owner,
        project=groups.get("project") or None,
    )
