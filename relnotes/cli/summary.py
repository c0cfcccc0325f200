"""What a run chose, listed, guessed and left out, in two lines."""

from collections import Counter
from collections.abc import Iterator

from relnotes.cli import console
from relnotes.cli.next_steps import review_hint
from relnotes.edits.translations import texts_to_translate, unreviewed_translations
from relnotes.messages import Message, joined
from relnotes.model import Reason, Release, Rest
from relnotes.rendering.languages import load_languages

_REASONS: dict[Reason, Message] = {
    "already-released": Message("already released"),
    "reverted": Message("reverted"),
    "excluded": Message("excluded"),
    "merge": Message("only joining branches"),
    "outside-path": Message("outside the path"),
}
_WHERE_THE_REST_IS: dict[Rest, Message] = {
    "list": Message("listed"),
    "fold": Message("folded"),
    "omit": Message("omitted"),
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
    for message in _of_written_notes(release):
        console.say(message)


def count_entries(count: int) -> Message:
    return Message("{count:,} entry", plural="{count:,} entries", count=count)


def count_unreviewed(release: Release) -> int:
    """Count the texts of a model's that the notes print, and that nobody has edited or accepted."""
    if release.written is None:
        return 0
    total = release.written.unreviewed
    files = {code: code for code in release.written.unreviewed_translations}
    languages = load_languages(release.style.languages, release.style.catalogs)
    for code in {language.find(files) for language in languages}:
        total += len(unreviewed_translations(release, code or ""))
    return total


def _of_written_notes(release: Release) -> Iterator[Message]:
    written = release.written
    if written and written.uncited:
        yield Message(
            "{count:,} change that the text does not cite is {where}",
            plural="{count:,} changes that the text does not cite are {where}",
            count=len(written.uncited),
            where=_WHERE_THE_REST_IS[written.rest],
        )
    unreviewed = count_unreviewed(release)
    if unreviewed:
        yield Message(
            "{count:,} text that a model wrote is unreviewed",
            plural="{count:,} texts that a model wrote are unreviewed",
            hint=review_hint(),
            count=unreviewed,
        )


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
