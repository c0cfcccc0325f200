"""What a run chose, listed, guessed and left out, in two lines."""

from collections import Counter
from collections.abc import Iterator

from relnotes.cli import console
from relnotes.edits.translations import texts_to_translate
from relnotes.messages import Message, joined
from relnotes.model import Reason, Release

_REASONS: dict[Reason, Message] = {
    "already-released": Message("already released"),
    "reverted": Message("reverted"),
    "excluded": Message("excluded"),
    "merge": Message("only joining branches"),
    "outside-path": Message("outside the path"),
}


def print_summary(release: Release) -> None:
    left_out: Counter[Reason] = Counter()
    for item in release.left_out:
        left_out[item.reason] += len(item.commits)
    console.say(joined([_listed(release, left_out.total()), *_remarks(release)], "; "))
    reasons = [
        Message("{count:,} {reason}", count=left_out[reason], reason=words)
        for reason, words in _REASONS.items()
        if left_out[reason]
    ]
    if reasons:
        console.say(Message("commits left out: {reasons}", reasons=joined(reasons)))


def count_entries(count: int) -> Message:
    return Message("{count:,} entry", plural="{count:,} entries", count=count)


def _listed(release: Release, commits_left_out: int) -> Message:
    head = "HEAD" if release.unreleased else release.version
    if release.previous:
        chosen = joined([release.previous, head], "..")
    else:
        chosen = Message("{head} (the first release)", head=head)
    pulls = sum(entry.pr is not None for entry in release.entries)
    commits = commits_left_out + sum(len(entry.commits) for entry in release.entries)
    return Message(
        "{range}: {entries} ({pulls}) from {commits}",
        range=chosen,
        entries=count_entries(len(release.entries)),
        pulls=Message("{count:,} PR", plural="{count:,} PRs", count=pulls),
        commits=Message("{count:,} commit", plural="{count:,} commits", count=commits),
    )


def _remarks(release: Release) -> Iterator[Message]:
    guessed = sum(
        any(label.origin == "guessed" for label in entry.labels) for entry in release.entries
    )
    if guessed:
        yield Message("labels guessed for {count:,}", count=guessed)
    if any(entry.url is None for entry in release.entries):
        yield Message("no links, since no remote names a forge (pass --repo)")
    for language, done in release.translations.items():
        missing = texts_to_translate(release, language).keys() - done.keys()
        if missing:
            yield Message(
                "{count:,} translation missing in {language}",
                plural="{count:,} translations missing in {language}",
                count=len(missing),
                language=language,
            )
