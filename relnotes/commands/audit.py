"""Checking finished notes against the history."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

from relnotes.change_keys import ByReference, index_changes
from relnotes.changelog.citations import Citation, find_citations
from relnotes.changelog.notes_lines import AuditedRelease, notes_lines
from relnotes.messages import Location, Message, joined
from relnotes.model import REASON_NAMES, Bilingual
from relnotes.pipeline.build import Built
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.rendering.document import render_document
from relnotes.workspace import Workspace

_COMMIT = re.compile(r"\b[0-9a-f]{7,64}\b", re.ASCII)
_COMPARISON = re.compile(r"\b\w{1,64}\.{2,3}\w{1,64}")  # Its ends are not cited.


@dataclass(frozen=True)
class Findings:
    """The JSON of `relnotes audit`."""

    missing: list[int] = field(default_factory=list)
    not_in_range: list[int] = field(default_factory=list)
    duplicated: list[int] = field(default_factory=list)
    wrong_links: list[dict[str, object]] = field(default_factory=list)
    only_in: dict[str, list[int]] = field(default_factory=dict)
    released_in: dict[int, str] = field(default_factory=dict)
    accepted: list[dict[str, object]] = field(default_factory=list)
    """The PRs that are left out on purpose, each with what says so."""
    messages: list[Message] = field(default_factory=list)


def audit_notes(
    files: Mapping[str, str], built: Built, workspace: Workspace, accepted: Collection[int] = ()
) -> Findings:
    """Compare the PRs that the files cite with the release. `files` maps names to text."""
    return _Audit(files, built, workspace).run(_left_out_on_purpose(built, accepted))


def _left_out_on_purpose(built: Built, accepted: Collection[int]) -> dict[int | None, str]:
    release = built.release
    reasons: dict[int | None, str] = {e.pr: "--accept" for e in release.entries if e.pr in accepted}
    if release.written and release.written.rest == "omit":
        reasons.update({entry.pr: "rest: omit" for entry in release.written.uncited})
    left_out = index_changes(release.left_out)
    for target, edit in built.stored.edits.changes.items():
        item = left_out.get(target)
        if item and edit.hide:
            reasons[item.pr] = "hide: true"
    return reasons


class _Audit:
    def __init__(self, files: Mapping[str, str], built: Built, workspace: Workspace) -> None:
        release = built.release
        self._release = release
        self._workspace = workspace
        tags = workspace.repository.tags.names
        self._audited = AuditedRelease(release.version, release.project, tags)
        self._titles = {
            entry.pr: entry.original_title or entry.title for entry in release.entries if entry.pr
        }
        self._citations: dict[str, list[Citation]] = {}
        self._numbers: dict[str, set[int]] = {}
        by_commit = ByReference((entry.pr, None, entry.commits) for entry in release.entries)
        for name, text in files.items():
            lines = notes_lines(text, name, self._audited, workspace.settings.headings)
            citations = list(find_citations(lines, workspace.site, self._titles))
            self._citations[name] = citations
            self._numbers[name] = {one.number for one in citations if self._is_pull(one)}
            for line in lines:
                commits = _COMMIT.findall(_COMPARISON.sub("", line.text))
                self._numbers[name].update(filter(None, map(by_commit.get, commits)))
        self._findings = Findings()

    def run(self, on_purpose: Mapping[int | None, str]) -> Findings:
        cited: set[int] = set().union(*self._numbers.values())
        originals = self._check_unlisted(sorted(cited - self._titles.keys()))
        expected = self._titles.keys() | set(filter(None, on_purpose))
        for number in sorted(expected - cited - originals):
            if number in on_purpose:
                self._findings.accepted.append({"pr": number, "by": on_purpose[number]})
                continue
            self._findings.missing.append(number)
            self._report(
                Message(
                    "missing: {pr} {title}", pr=self._reference(number), title=self._titles[number]
                )
            )
        for name, citations in self._citations.items():
            self._check_citations(name, citations)
            self._compare_with_other_files(name)
        self._findings.duplicated[:] = sorted(set(self._findings.duplicated))
        return self._findings

    def _is_pull(self, citation: Citation) -> bool:
        """Return whether it cites a PR of the release, or claims that another PR is one."""
        if citation.number in self._titles:
            return True
        if citation.is_aside:
            return False
        return not citation.may_be_issue or self._is_known(citation.number)

    def _is_known(self, number: int) -> bool:
        is_left_out = any(item.pr == number for item in self._release.left_out)
        return is_left_out or self._index.of_pr(number) is not None

    @cached_property
    def _index(self) -> ReleaseIndex:
        return ReleaseIndex(self._workspace)

    @cached_property
    def _times_in_own_notes(self) -> Counter[int]:
        """How often relnotes' own notes cite each PR, since a person may have written it twice."""
        most: Counter[int] = Counter()
        for bilingual in get_args(Bilingual):
            style = replace(self._release.style, bilingual=bilingual)
            notes = render_document(self._release, style)
            lines = notes_lines(notes, "", self._audited, self._workspace.settings.headings)
            found = find_citations(lines, self._workspace.site, self._titles)
            citations = [citation for citation in found if not citation.is_aside]
            for (_, number), times in Counter((c.document, c.number) for c in citations).items():
                most[number] = max(most[number], times)
        return most

    def _check_unlisted(self, numbers: Sequence[int]) -> set[int | None]:
        """Report the cited PRs that have no entry. Return the originals of cited backports."""
        reasons = {item.pr: item.reason for item in self._release.left_out}
        pr_of_commit: dict[str, int | None] = {}
        for entry in self._release.entries:
            pr_of_commit.update(dict.fromkeys(entry.commits, entry.pr))
        originals = set()
        for number in numbers:
            tag, commit = self._index.of_pr(number) or (None, None)
            if commit and commit.id in pr_of_commit:  # It shares its original's entry.
                originals.add(pr_of_commit[commit.id])
            elif reasons.get(number) not in ("excluded", "merge"):
                self._not_in_range(number, reasons.get(number), tag)
        return originals

    def _not_in_range(self, number: int, reason: str | None, tag: str | None) -> None:
        pr = self._reference(number)
        if reason:
            message = Message(
                "{pr} is not in the range: it is left out as {reason}",
                pr=pr,
                reason=REASON_NAMES[reason],
            )
        elif tag:
            self._findings.released_in[number] = tag
            message = Message("{pr} is not in the range: it is in {tag}", pr=pr, tag=tag)
        else:
            message = Message("{pr} is not in the range: no tagged release has it", pr=pr)
        self._findings.not_in_range.append(number)
        self._report(message.placed(self._first_citation(number)))

    def _check_citations(self, name: str, citations: Sequence[Citation]) -> None:
        """Report repeated citations, and links whose text names another PR."""
        listed = [one for one in citations if not one.is_aside and self._is_pull(one)]
        times = Counter((citation.document, citation.number) for citation in listed)
        seen = set()
        for citation in listed:
            at = Location(name, citation.line)
            pr = self._reference(citation.number)
            place = (citation.document, citation.summary, citation.is_chinese, citation.number)
            is_repeated = place in seen
            seen.add(place)
            total = times[citation.document, citation.number]
            if is_repeated and total > self._times_in_own_notes[citation.number]:
                self._findings.duplicated.append(citation.number)
                self._report(Message("{pr} is cited again", at=at, pr=pr))
        for citation in citations:
            if citation.text_number is not None:
                at = Location(name, citation.line)
                pr = self._reference(citation.number)
                self._findings.wrong_links.append(
                    {
                        "file": name,
                        "line": citation.line,
                        "text": citation.text_number,
                        "address": citation.number,
                    }
                )
                shown = self._reference(citation.text_number)
                self._report(
                    Message("a link reads {shown}, but leads to {pr}", at=at, shown=shown, pr=pr)
                )

    def _compare_with_other_files(self, name: str) -> None:
        in_every_file = set.intersection(*self._numbers.values())
        alone = sorted(self._numbers[name] - in_every_file)
        if alone:
            self._findings.only_in[name] = alone
            prs = joined(map(self._reference, alone))
            self._report(Message("only in {file}: {prs}", file=name, prs=prs))

    def _first_citation(self, number: int) -> Location:
        name = next(name for name, numbers in self._numbers.items() if number in numbers)
        lines = (c.line for c in self._citations[name] if c.number == number and not c.is_aside)
        return Location(name, next(lines))

    def _reference(self, number: int) -> str:
        return f"{self._workspace.site.pr_prefix}{number}"

    def _report(self, message: Message) -> None:
        self._findings.messages.append(message)
