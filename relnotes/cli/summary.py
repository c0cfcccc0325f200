"""What a run chose, listed, guessed and left out, in two lines."""

from collections import Counter
from collections.abc import Sequence

from relnotes.cli import console
from relnotes.edits.translations import texts_to_translate
from relnotes.model import Reason, Release
from relnotes.text import count

_REASONS: dict[Reason, str] = {
    "already-released": "already released",
    "reverted": "reverted",
    "excluded": "excluded",
    "merge": "only joining branches",
    "outside-path": "outside the path",
}


def report(release: Release, more_warnings: Sequence[str] = ()) -> None:
    for line in _summarise(release):
        console.say(line)
    for warning in (*release.warnings, *more_warnings):
        console.warn(warning)


def _summarise(release: Release) -> list[str]:
    entries = release.entries
    left_out: Counter[Reason] = Counter()
    for item in release.left_out:
        left_out[item.reason] += len(item.commits)
    commits = left_out.total() + sum(len(entry.commits) for entry in entries)
    pulls = sum(entry.pr is not None for entry in entries)
    head = "HEAD" if release.unreleased else release.version
    chosen = f"{release.previous}..{head}" if release.previous else f"{head} (the first release)"
    listed = (
        f"{chosen}: {count(len(entries), 'entry', 'entries')} "
        f"({count(pulls, 'PR')}) from {count(commits, 'commit')}"
    )
    if guessed := sum(any(label.origin == "guessed" for label in e.labels) for e in entries):
        listed += f"; labels guessed for {guessed:,}"
    if any(entry.url is None for entry in entries):
        listed += "; no links, since no remote names a forge (pass --repo)"
    for language, done in release.translations.items():
        if missing := len(texts_to_translate(release, language).keys() - done.keys()):
            listed += f"; {count(missing, 'translation')} missing in {language}"
    reasons = [f"{left_out[key]:,} {text}" for key, text in _REASONS.items() if left_out[key]]
    return [listed, f"commits left out: {', '.join(reasons)}"] if reasons else [listed]
