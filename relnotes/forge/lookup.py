"""PR data for changes: from the cache where it is fresh, else from the forge, else as it can."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from relnotes.forge.api import Api, ForgeError, MergeWindow
from relnotes.forge.cache import Cache
from relnotes.messages import Message
from relnotes.net.errors import RequestError
from relnotes.records import Change, Pull
from relnotes.reporter import Reporter
from relnotes.text import normalize

Freshness = Literal["offline", "recent", "current"]

# A forge learns which PR a commit came from a little after the merge.
_SETTLING_SECONDS = 3600
# What a bot puts before the title of a PR that it closes, as in `[Merged by Bors] - `.
_BOTS_MARK = re.compile(r"^\[[^\]]*\][ :-]*")


@dataclass(frozen=True, eq=False, repr=False)
class PullData:
    """What is known of some changes' pull requests."""

    by_number: dict[int, Pull] = field(default_factory=dict)
    by_commit: dict[str, list[Pull]] = field(default_factory=dict)
    not_pulls: set[int] = field(default_factory=set)
    error: ForgeError | None = None
    """Why some data is missing or old."""
    unloaded: set[int] = field(default_factory=set)
    """The PRs that the forge has, but failed to load."""

    def completed_by(self, more: "PullData") -> "PullData":
        """Return this data, with what `more` knows besides."""
        return PullData(
            by_number=more.by_number | self.by_number,
            by_commit=more.by_commit | self.by_commit,
            not_pulls=self.not_pulls | more.not_pulls,
            error=self.error or more.error,
            unloaded=self.unloaded | more.unloaded,
        )


def look_up(
    changes: Sequence[Change], api: Api, freshness: Freshness, reporter: Reporter
) -> PullData:
    """Get the changes' PRs: by number, which outlives a rewrite, else by commit."""
    wanted = {str(change.pr or change.head.id): change for change in changes}
    cache = Cache(api.address, reporter)
    cached = cache.get(wanted)
    answers = {key: entry.pulls for key, entry in cached.items()}
    missing = {}
    if freshness == "current":
        missing = dict(wanted)
    elif freshness == "recent":
        fresh = {key for key, entry in cached.items() if entry.is_fresh}
        missing = {key: change for key, change in wanted.items() if key not in fresh}
    reused = len(cached.keys() - missing.keys())
    if reused:
        reporter.used_cache(reused)

    total = len(missing)
    error = None
    try:
        for batch in _fetch(list(missing.values()), api):
            to_cache = {}
            for key, pulls in batch.items():
                change = missing.pop(key, None)
                if change is None:
                    continue
                answers[key] = pulls
                if pulls or _is_settled(change):
                    to_cache[key] = pulls
            cache.put(to_cache)
            reporter.advance(Message("PR data"), total - len(missing), total)
    except RequestError as failure:
        stale = len(missing.keys() & cached.keys())
        error = ForgeError(_not_fetched(len(missing), stale, failure))
    finally:
        reporter.finish()
    data = _pull_data(answers, wanted, error)
    if error:
        return data
    unanswered = [change for key, change in missing.items() if key not in answers]
    return replace(data, unloaded={change.pr for change in unanswered if change.pr})


def _not_fetched(missing: int, stale: int, error: RequestError) -> Message:
    if not stale:
        return Message(
            "PR labels and titles could not be fetched for {count:,} change: {cause}",
            plural="PR labels and titles could not be fetched for {count:,} changes: {cause}",
            hint=error.hint,
            count=missing,
            cause=error.cause,
        )
    return Message(
        "PR labels and titles could not be fetched for {count:,} change "
        "({stale:,} have older data from the cache): {cause}",
        plural="PR labels and titles could not be fetched for {count:,} changes "
        "({stale:,} have older data from the cache): {cause}",
        hint=error.hint,
        count=missing,
        stale=stale,
        cause=error.cause,
    )


def _pull_data(
    answers: Mapping[str, list[Pull]], wanted: Mapping[str, Change], error: ForgeError | None
) -> PullData:
    by_number = {}
    by_commit = {}
    not_pulls = set()
    for key, answer in answers.items():
        pulls = _landed(answer, wanted[key])
        number = wanted[key].pr
        if number is None:
            by_commit[key] = pulls
        elif not pulls:
            not_pulls.add(number)
        for pull in pulls:
            # A PR that was asked for by its number keeps that answer.
            if number or str(pull.number) not in wanted:
                by_number[pull.number] = pull
    return PullData(by_number, by_commit, not_pulls, error)


def _landed(pulls: Iterable[Pull], change: Change) -> list[Pull]:
    """Keep the merged PRs, and one that a bot closed after it pushed this change."""
    landed = []
    for pull in pulls:
        if pull.is_merged:
            landed.append(pull)
        elif _was_pushed_as(pull, change):
            landed.append(replace(pull, title=None, merge_commit=None))
    return landed


def _was_pushed_as(pull: Pull, change: Change) -> bool:
    title = pull.title or ""
    if normalize(change.title) in (normalize(title), normalize(_BOTS_MARK.sub("", title))):
        return True
    # A number in a subject may be a slip of the hand. A trailer was written to name the PR.
    trailer = re.compile(rf"(?:/pull/|#){pull.number}\b")
    if trailer.search(change.head.subject):
        return f"/pull/{pull.number}" in change.head.body
    return bool(change.title and trailer.search(change.head.body))


def _fetch(changes: Sequence[Change], api: Api) -> Iterator[dict[str, list[Pull]]]:
    if not changes:
        return
    source = api.pull_source()
    numbered = {change.pr: change for change in changes if change.pr}
    if numbered:
        window = _merge_window(numbered.values())
        for batch in source.pulls(sorted(numbered, reverse=True), window):
            yield {str(number): [pull] if pull else [] for number, pull in batch.items()}
    commits = [change.head for change in changes if not change.pr]
    if commits:
        yield from source.pulls_of(commits)


def _merge_window(changes: Iterable[Change]) -> MergeWindow:
    # A cherry-pick keeps the time of the merge as its author time.
    times = []
    for change in changes:
        times += [change.head.authored, change.head.committed]
    return MergeWindow(min(times), max(times))


def _is_settled(change: Change) -> bool:
    return change.pr is not None or time.time() - change.head.committed > _SETTLING_SECONDS
