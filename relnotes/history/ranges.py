"""From the RANGE argument to the two commits that it means."""

import datetime

from relnotes.history import previous
from relnotes.history.range_checks import (
    check_first_release,
    check_position,
    check_prefix,
    refuse_backwards,
)
from relnotes.history.range_ends import HEAD, End, find_end, split_range
from relnotes.history.repository import Repository
from relnotes.history.schemes import Released
from relnotes.messages import Message
from relnotes.records import ResolvedRange, Tag


def resolve_range(
    repository: Repository,
    range_text: str | None,
    name: str | None,
    tag_prefix: str | None,
    pinned: str | None = None,
) -> ResolvedRange:
    """Find the commits of a range, and choose its base if it names none.

    `name` names a release that has no tag yet, or renames one that has. `tag_prefix` says which
    tags to choose among, where the range does not. `pinned` is the base if the range names none.
    """
    base_name, head_name = split_range(repository, range_text or HEAD)
    base_name = base_name or pinned
    base = find_end(repository, base_name, range_text) if base_name else None
    head = find_end(repository, head_name, range_text)
    if base:
        refuse_backwards(repository, base, head)
    if head.name == HEAD and (tag := _tag_at(repository, head.commit, base, name, tag_prefix)):
        head = End.at(tag)

    date = head.tag.date if head.tag else repository.commit_dates([head.commit])[head.commit]
    if base is None and (tag := _previous_tag(repository, head, date, name, tag_prefix)):
        base = End.at(tag)

    misplaced = check_position(repository, head)
    warnings = [*misplaced, *check_prefix(repository, name, tag_prefix)]
    if base is None and tag_prefix is None:
        warnings += check_first_release(repository, head, name)
    if name and name in repository.tags and repository.tags[name].commit != head.commit:
        warnings.append(
            Message("{name} is already the tag of another commit", hint="check --name", name=name)
        )

    tag_name = head.tag.name if head.tag else None
    is_forges_head = head.name == HEAD and not name and repository.is_on_default_branch()
    return ResolvedRange(
        head=head.commit,
        base=base.commit if base else None,
        name=name or tag_name,
        tag=tag_name,
        previous=base.name if base else None,
        date=date,
        has_given_base=base_name is not None,
        head_name=HEAD if is_forges_head else head.commit,
        misplaced=bool(misplaced),
        warnings=tuple(warnings),
    )


def _tag_at(
    repository: Repository, commit: str, base: End | None, name: str | None, tag_prefix: str | None
) -> Tag | None:
    """Return the release that is tagged on a commit, unless another name is asked for."""
    if name:
        tag = repository.tags.get(name)
        return tag if tag and tag.commit == commit else None
    start = repository.tags.version_of(base.name) if base and base.tag else None

    def candidates(releases: list[Released]) -> list[Released]:
        here = [release for release in releases if release.tag.commit == commit]
        here.sort(key=lambda release: release.is_stray)
        for release in releases:
            if base and release.tag == base.tag:
                return [other for other in here if release.is_below(other)]
        return [release for release in here if not start or start.precedes(release.version)]

    # Most often the tag has the expected prefix, and the others need not be looked at.
    found = candidates(previous.with_prefix(repository, tag_prefix or ""))
    if not found and tag_prefix is None:
        found = candidates(previous.releases_among(repository, repository.tags.on({commit})))
        found = previous.main_releases(found, None)
    return found[0].tag if found else None


def _previous_tag(
    repository: Repository,
    head: End,
    date: datetime.datetime,
    name: str | None,
    tag_prefix: str | None,
) -> Tag | None:
    if head.tag and (version := repository.tags.version_of(head.tag.name)):
        return previous.before_version(repository, *previous.around(repository, head.tag, version))
    if name and (version := repository.tags.version_of(name)):
        planned = previous.planned_tag(head.commit, date)
        return previous.before_version(repository, *previous.around(repository, planned, version))
    releases = previous.project_releases(repository, tag_prefix)
    until = head.tag.date if head.tag else None  # A tag's notes do not change with time.
    return previous.before_commit(repository, releases, head.commit, until)
