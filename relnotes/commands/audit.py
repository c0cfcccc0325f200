"""Checking finished notes against the history."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changelog.citations import Citation, find_citations
from relnotes.messages import Location, Message, joined
from relnotes.model import Release
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.workspace import Workspace


@dataclass(frozen=True)
class Findings:
    """The JSON of `relnotes audit`."""

    missing: list[int] = field(default_factory=list)
    not_in_range: list[int] = field(default_factory=list)
    duplicated: list[int] = field(default_factory=list)
    wrong_links: list[dict[str, object]] = field(default_factory=list)
    only_in: dict[str, list[int]] = field(default_factory=dict)
    released_in: dict[int, str] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)


def audit_notes(files: Mapping[str, str], release: Release, workspace: Workspace) -> Findings:
    """Compare the PRs that the files cite with the release. `files` maps names to text."""
    return _Audit(files, release, workspace).run()


class _Audit:
    def __init__(self, files: Mapping[str, str], release: Release, workspace: Workspace) -> None:
        self._release = release
        self._workspace = workspace
        self._titles = {
            entry.pr: entry.original_title or entry.title for entry in release.entries if entry.pr
        }
        self._citations: dict[str, list[Citation]] = {}
        self._numbers: dict[str, set[int]] = {}
        for name, text in files.items():
            citations = list(find_citations(text, release.version, workspace.site, self._titles))
            self._citations[name] = citations
            self._numbers[name] = {citation.number for citation in citations}
        self._findings = Findings()

    def run(self) -> Findings:
        cited: set[int] = set().union(*self._numbers.values())
        originals = self._check_unlisted(sorted(cited - self._titles.keys()))
        for number in sorted(self._titles.keys() - cited - originals):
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

    def _check_unlisted(self, numbers: Sequence[int]) -> set[int | None]:
        """Report the cited PRs that have no entry. Return the originals of cited backports."""
        reasons = {item.pr: item.reason for item in self._release.left_out}
        pr_of_commit: dict[str, int | None] = {}
        for entry in self._release.entries:
            pr_of_commit.update(dict.fromkeys(entry.commits, entry.pr))
        index = ReleaseIndex(self._workspace)
        originals = set()
        for number in numbers:
            tag, commit = index.of_pr(number) or (None, None)
            if commit and commit.id in pr_of_commit:  # It shares its original's entry.
                originals.add(pr_of_commit[commit.id])
            elif reasons.get(number) not in ("excluded", "merge"):
                self._not_in_range(number, reasons.get(number), tag)
        return originals

    def _not_in_range(self, number: int, reason: str | None, tag: str | None) -> None:
        pr = self._reference(number)
        if reason:
            message = Message(
                "{pr} is not in the range: it is left out as {reason}", pr=pr, reason=reason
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
        seen: Counter[tuple[int, int]] = Counter()
        for citation in citations:
            at = Location(name, citation.line)
            pr = self._reference(citation.number)
            seen[citation.document, citation.number] += 1
            if seen[citation.document, citation.number] > 1:
                self._findings.duplicated.append(citation.number)
                self._report(Message("{pr} is cited again", at=at, pr=pr))
            if citation.text_number is not None:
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
        first = next(citation for citation in self._citations[name] if citation.number == number)
        return Location(name, first.line)

    def _reference(self, number: int) -> str:
        return f"{self._workspace.site.pr_prefix}{number}"

    def _report(self, message: Message) -> None:
        self._findings.messages.append(message)
