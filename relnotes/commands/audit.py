"""Holding finished notes against the history."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from relnotes.changelog.citations import Citation, find_citations
from relnotes.model import Release
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.workspace import Workspace


@dataclass
class Findings:
    """The JSON of `relnotes audit`."""

    missing: list[int] = field(default_factory=list)
    not_in_range: list[int] = field(default_factory=list)
    duplicated: list[int] = field(default_factory=list)
    wrong_links: list[dict[str, object]] = field(default_factory=list)
    only_in: dict[str, list[int]] = field(default_factory=dict)
    released_in: dict[int, str] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)


def audit_notes(files: Mapping[str, str], release: Release, workspace: Workspace) -> Findings:
    titles = {e.pr: e.original_title or e.title for e in release.entries if e.pr}
    cited = {
        name: list(find_citations(t, release.version, workspace.site, titles))
        for name, t in files.items()
    }
    numbers = {name: {citation.number for citation in found} for name, found in cited.items()}
    everywhere, pr_prefix, findings = (
        set().union(*numbers.values()),
        workspace.site.pr_prefix,
        Findings(),
    )

    reasons = {item.pr: item.reason for item in release.left_out}
    listed, where = (
        {commit: e.pr for e in release.entries for commit in e.commits},
        ReleaseIndex(workspace),
    )
    for number in sorted(everywhere - set(titles)):
        tag, commit = where.of_pr(number) or (None, None)
        if commit and commit.id in listed:  # A backport that is folded into its original.
            everywhere.add(listed[commit.id] or 0)
        elif reasons.get(number) not in ("excluded", "merge"):
            findings.not_in_range.append(number)
            findings.released_in |= {number: tag} if tag and number not in reasons else {}
            why = f"it is left out as {reasons[number]}" if number in reasons else None
            why = why or (f"it is in {tag}" if tag else "no tagged release has it")
            findings.messages.append(
                f"{_first(cited, number)}: {pr_prefix}{number} is not in the range: {why}"
            )

    findings.missing = sorted(set(titles) - everywhere)
    findings.messages += [
        f"missing: {pr_prefix}{number} {titles[number]}" for number in findings.missing
    ]
    for name, found in cited.items():
        findings.messages += _within(name, found, findings, pr_prefix)
        others = [own for other, own in numbers.items() if other != name]
        if others and (alone := sorted(numbers[name] - set.intersection(*others))):
            findings.only_in[name] = alone
            findings.messages.append(
                f"only in {name}: {', '.join(f'{pr_prefix}{n}' for n in alone)}"
            )
    findings.duplicated = sorted(set(findings.duplicated))
    return findings


def _within(name: str, found: list[Citation], findings: Findings, pr_prefix: str) -> Iterator[str]:
    seen: Counter[tuple[int, int]] = Counter()
    for number, line, document, says in found:
        seen[document, number] += 1
        if seen[document, number] > 1:
            findings.duplicated.append(number)
            yield f"{name}:{line}: {pr_prefix}{number} is cited again"
        if says is not None:
            findings.wrong_links.append(
                {"file": name, "line": line, "text": says, "address": number}
            )
            yield f"{name}:{line}: a link reads {pr_prefix}{says}, but leads to {pr_prefix}{number}"


def _first(cited: Mapping[str, list[Citation]], number: int) -> str:
    return next(
        f"{name}:{c.line}" for name, found in cited.items() for c in found if c.number == number
    )
