"""PR data for changes: from the cache where it is fresh, else from the forge, else as it can."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from relnotes.forge.api import Api, ForgeError, Period
from relnotes.forge.cache import Cache
from relnotes.records import Change, Pull
from relnotes.reporter import Reporter
from relnotes.text import count

Freshness = Literal["offline", "recent", "current"]

# A forge learns which PR a commit came from a little after the merge.
_SETTLING_SECONDS = 3600


@dataclass(eq=False, repr=False)
class PullData:
    by_number: dict[int, Pull] = field(default_factory=dict)
    by_commit: dict[str, list[Pull]] = field(default_factory=dict)
    not_pulls: set[int] = field(default_factory=set)
    error: ForgeError | None = None
    """Why some data is missing or old."""


def look_up(
    changes: Sequence[Change], api: Api, freshness: Freshness, reporter: Reporter
) -> PullData:
    """Asks by number, which outlives a rewrite, and by commit only where there is no number."""
    wanted = {str(change.pr or change.head.id): change for change in changes}
    cache = Cache(api.address, reporter)
    cached = cache.get(wanted)
    answers = {key: entry.pulls for key, entry in cached.items()}
    missing = {
        key: change
        for key, change in wanted.items()
        if freshness == "current" or not (key in cached and cached[key].is_fresh)
    }
    if freshness == "offline":
        missing = {}
    if reused := len(cached.keys() - missing.keys()):
        reporter.used_cache(reused)

    data, total = PullData(), len(missing)
    try:
        for batch in _fetch(list(missing.values()), api):
            batch = {key: pulls for key, pulls in batch.items() if missing.pop(key, None)}
            answers |= batch
            cache.put({k: pulls for k, pulls in batch.items() if pulls or _is_settled(wanted[k])})
            reporter.advance("PR data", total - len(missing), total)
    except ForgeError as fault:
        old = len(missing.keys() & cached.keys())
        lacking = f"PR labels and titles could not be fetched for {count(len(missing), 'change')}"
        instead = f" ({old:,} have older data from the cache)" if old else ""
        data.error = ForgeError(f"{lacking}{instead}: {fault.cause}", fault.hint)
    finally:
        reporter.finish()

    for key, pulls in answers.items():
        if (number := wanted[key].pr) is None:
            data.by_commit[key] = pulls
        elif not pulls:
            data.not_pulls.add(number)
        data.by_number |= {
            pull.number: pull for pull in pulls if number or str(pull.number) not in wanted
        }
    return data


def _fetch(changes: Sequence[Change], api: Api) -> Iterator[dict[str, list[Pull]]]:
    if not changes:
        return
    source = api.pull_source()
    if numbered := {change.pr: change for change in changes if change.pr}:
        for batch in source.pulls(sorted(numbered, reverse=True), _period(numbered.values())):
            yield {str(number): [pull] if pull else [] for number, pull in batch.items()}
    if commits := [change.head for change in changes if not change.pr]:
        yield from source.pulls_of(commits)


def _period(changes: Iterable[Change]) -> Period:
    # A cherry-pick keeps the time of the merge as its author time.
    times = [t for change in changes for t in (change.head.authored, change.head.committed)]
    return Period(min(times), max(times))


def _is_settled(change: Change) -> bool:
    return change.pr is not None or time.time() - change.head.committed > _SETTLING_SECONDS
