"""Reading the message of a landed pull request by the config's table of forms."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from relnotes.records import Commit

if TYPE_CHECKING:
    from relnotes.settings.schema import MergeForm, MergeRules

# Long enough for any number that is meant as one.
NUMBER = r"[1-9][0-9]{0,17}"
_NUMBER = re.compile(NUMBER)

Groups = dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class MergeMessage:
    """A pull request, as a commit message describes it."""

    form: "MergeForm"
    number: int | None
    """None when there is none, or it counts on another forge or in another project."""
    title: str
    branch: str | None
    owner: str | None
    """Whose repository the branch is in; empty for the project's own, None when unknown."""
    batch: tuple[tuple[int, str], ...] = ()
    """The number and the title of each PR, where one merge lands several."""


def first_line(text: str) -> str:
    """Return the first line that is not blank."""
    return text.strip().partition("\n")[0].strip()


class MergeReader:
    """Reads the messages of one project. `is_own` tells whether a path or an address names it."""

    def __init__(self, rules: "MergeRules", forge: str, is_own: Callable[[str], bool]) -> None:
        self._rules = rules
        self._forge = forge.lower()
        self._is_own = is_own
        self._forms = sorted(rules.forms, key=lambda f: (not f.first, not self._is_native(f)))
        self._trailer_forms = [form for form in self._forms if not form.subject]

    def read(self, commit: Commit) -> MergeMessage | None:
        """Read a commit's message by the first form that fits it."""
        return self._read(commit, self._forms)

    def is_sync(self, text: str) -> bool:
        """Return whether a PR's branch or title says that it brings one branch into another."""
        return _holds_any(self._rules.syncs, text)

    def is_from_upstream(self, merge: Commit) -> bool:
        """Return whether a merge in a fork says that it took in one of the project's branches."""
        return _holds_any(self._rules.upstream, merge.subject)

    def is_import(self, merge: Commit) -> bool:
        """Return whether a merge says that it brings in another repository's commits."""
        return _holds_any(self._rules.imports, f"{merge.subject}\n{merge.body}")

    def _is_native(self, form: "MergeForm") -> bool:
        return form.forge.lower() in ("", self._forge)

    def _read(self, commit: Commit, forms: Sequence["MergeForm"]) -> MergeMessage | None:
        subject, body = commit.subject, commit.body
        for form in forms:
            if form.needs in (subject if form.subject else body):
                message = self._read_form(form, commit)
                if message:
                    return message
        return None

    def _read_form(self, form: "MergeForm", commit: Commit) -> MergeMessage | None:
        groups: Groups = {}
        rest = commit.subject
        if form.subject:
            match = _compiled(form.subject).search(commit.subject)
            if match is None:
                return None
            groups = _groups(match)
            rest = f"{rest[: match.start()].rstrip()} {rest[match.end() :].lstrip()}".strip()
        in_body: list[Groups] = []
        if form.body:
            body = commit.body.replace("\r\n", "\n")
            in_body = [_groups(match) for match in _compiled(form.body).finditer(body)]
            if not in_body:
                return None
            groups = self._choose(in_body, groups) | groups

        number = self._number(form, groups)
        if form.subject and "number" not in groups and not form.batch:
            by_trailer = self._read(commit, self._trailer_forms)
            number = by_trailer.number if by_trailer else None
        return MergeMessage(
            form=form,
            number=None if form.batch else number,
            title=self._title(form, commit, groups, rest),
            branch=groups.get("branch"),
            owner=groups.get("owner"),
            batch=self._batch(form, commit, in_body) if form.batch else (),
        )

    def _choose(self, in_body: Sequence[Groups], in_subject: Groups) -> Groups:
        """A number is a trailer, so the last counts: the text above may name other PRs."""
        if "number" in in_subject or "number" not in in_body[0]:
            return in_body[0]
        own = [groups for groups in in_body if self._names_this_project(groups)]
        return (own or in_body)[-1]

    def _names_this_project(self, groups: Groups) -> bool:
        return not groups.get("project") or self._is_own(groups["project"])

    def _number(self, form: "MergeForm", groups: Groups) -> int | None:
        digits = groups.get("number", "")
        if _NUMBER.fullmatch(digits) and self._is_native(form) and self._names_this_project(groups):
            return int(digits)
        return None

    def _batch(
        self, form: "MergeForm", commit: Commit, in_body: Iterable[Groups]
    ) -> tuple[tuple[int, str], ...]:
        titles = {self._number(form, groups): groups.get("title", "") for groups in in_body}
        numbers = map(int, _NUMBER.findall(commit.subject))
        return tuple((number, titles[number]) for number in numbers if number in titles)

    def _title(self, form: "MergeForm", commit: Commit, groups: Groups, rest: str) -> str:
        if form.batch:
            return commit.subject
        if "title" in groups:
            return groups["title"].strip()
        if form.title == "body":
            line = first_line(commit.body)
            return "" if _holds_any(self._rules.not_titles, line) else line.removeprefix("* ")
        title = rest.removesuffix(f"(#{groups.get('number')})").rstrip()
        # GitHub cuts a long subject at `…` and goes on in the body.
        if title.endswith("…") and first_line(commit.body).startswith("…"):
            return title[:-1] + first_line(commit.body)[1:]
        return title


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def _groups(match: re.Match[str]) -> Groups:
    return {name: text for name, text in match.groupdict().items() if text is not None}


def _holds_any(patterns: Iterable[str], text: str) -> bool:
    return any(_compiled(pattern).search(text) for pattern in patterns)
