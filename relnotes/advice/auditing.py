"""Holding finished notes against the history."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from relnotes.advice.citations import Citation, find_citations
from relnotes.advice.whereabouts import Whereabouts
from relnotes.model import Release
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


def audit(files: Mapping[str, str], release: Release, space: Workspace) -> Findings:
    titles = {e.pr: e.original_title or e.title for e in release.entries if e.pr}
    cited = {
        name: list(find_citations(t, release.version, space.site, titles))
        for name, t in files.items()
    }
    numbers = {name: {citation.number for citation in found} for name, found in cited.items()}
    everywhere, sigil, findings = set().union(*numbers.values()), space.site.sigil, Findings()

    reasons = {item.pr: item.reason for item in release.left_out}
    listed, where = (
        {commit: e.pr for e in release.entries for commit in e.commits},
        Whereabouts(space),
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
                f"{_first(cited, number)}: {sigil}{number} is not in the range: {why}"
            )

    findings.missing = sorted(set(titles) - everywhere)
    findings.messages += [
        f"missing: {sigil}{number} {titles[number]}" for number in findings.missing
    ]
    for name, found in cited.items():
        findings.messages += _within(name, found, findings, sigil)
        others = [own for other, own in numbers.items() if other != name]
        if others and (alone := sorted(numbers[name] - set.intersection(*others))):
            findings.only_in[name] = alone
            findings.messages.append(f"only in {name}: {', '.join(f'{sigil}{n}' for n in alone)}")
    findings.duplicated = sorted(set(findings.duplicated))
    return findings


def _within(name: str, found: list[Citation], findings: Findings, sigil: str) -> Iterator[str]:
    seen: Counter[tuple[int, int]] = Counter()
    for number, line, document, says in found:
        seen[document, number] += 1
        if seen[document, number] > 1:
            findings.duplicated.append(number)
            yield f"{name}:{line}: {sigil}{number} is cited again"
        if says is not None:
            findings.wrong_links.append(
                {"file": name, "line": line, "text": says, "address": number}
            )
            yield f"{name}:{line}: a link reads {sigil}{says}, but leads to {sigil}{number}"


def _first(cited: Mapping[str, list[Citation]], number: int) -> str:
    return next(
        f"{name}:{c.line}" for name, found in cited.items() for c in found if c.number == number
    )
