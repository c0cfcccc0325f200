"""The signs that a range is not the one that was meant."""

from relnotes.errors import RelnotesError, UsageError
from relnotes.history import previous
from relnotes.history.range_ends import TAGS_HINT, End
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.versions import parse_version


def refuse_backwards(repository: Repository, base: End, head: End) -> None:
    """Refuse a range whose head comes before its base."""
    if base.commit == head.commit:
        return
    first = parse_version(base.name) if base.tag else None
    second = parse_version(head.name) if head.tag else None
    if head.tag and first and second and first.tag_prefix == second.tag_prefix:
        is_backwards = second.precedes(first)
        releases, target = previous.around(repository, head.tag, second)
        for release in releases:
            if release.tag == base.tag:
                is_backwards = target.is_below(release)
    else:
        is_backwards = repository.common_ancestors([base.commit, head.commit]) == [head.commit]
    if is_backwards:
        raise UsageError(
            Message(
                "{head} comes before {base}, so the range is backwards",
                hint="did you mean `relnotes {head}..{base}`?",
                head=head.name,
                base=base.name,
            )
        )


def check_position(repository: Repository, head: End) -> list[Message]:
    """Warn if the head's tag is on a newer commit than a higher version's."""
    version = repository.tags.version_of(head.name)
    if head.tag is None or version is None:
        return []
    later = previous.misplaced(repository, *previous.around(repository, head.tag, version))
    if later is None:
        return []
    warning = Message(
        "{tag} is on a newer commit than {later}, so its notes hold later work",
        hint="check that the tag is on the right commit",
        tag=head.name,
        later=later.name,
    )
    return [warning]


def check_prefix(repository: Repository, name: str | None, tag_prefix: str | None) -> list[Message]:
    """Warn if no tag has the prefix that was asked for."""
    if name or tag_prefix is None or previous.with_prefix(repository, tag_prefix):
        return []
    warning = Message(
        "no tag has the prefix '{prefix}'",
        hint="check --tag-prefix, or pass --name",
        prefix=tag_prefix,
    )
    return [warning]


def check_first_release(repository: Repository, head: End, name: str | None) -> list[Message]:
    """Check that no tag is missing, since without a base the notes hold the whole history."""
    if repository.fetches_no_tags and len(repository.tags) <= 1:
        raise RelnotesError(
            Message(
                "this clone was made without tags, so the previous release is unknown",
                hint="{fetch}. For a first release, run `git config --unset remote.origin.tagOpt`",
                fetch=TAGS_HINT,
            )
        )
    if not repository.tags and not name and repository.remotes():
        warning = Message(
            "this clone has no tags, so the notes hold its whole history",
            hint="pass --name for a first release, or {fetch}",
            fetch=TAGS_HINT,
        )
        return [warning]
    version = parse_version(name or head.name)
    if version is None:
        return _check_other_tags(repository, head, name)
    others = [
        other.tag.name
        for other in previous.releases(repository.tags.values())
        if other.version.tag_prefix != version.tag_prefix and other.version.order < version.order
    ]
    ancestors = repository.tags_before(head.commit, others)
    earlier = next((tag for tag in others if tag in ancestors), None)
    if earlier is None:
        return []
    warning = Message(
        "no earlier tag has this prefix, so the notes hold the whole history",
        hint="if the prefix was changed, ask for {earlier}..{head}",
        earlier=earlier,
        head=head.name,
    )
    return [warning]


def _check_other_tags(repository: Repository, head: End, name: str | None) -> list[Message]:
    """Warn if the project's tags are in a form that tells no order."""
    tags = repository.tags
    if tags.version_of(name or head.name):  # It is the first of a run such as `r1`, `r2`.
        return []
    others = {
        tag.name: tag
        for tag in tags.values()
        if tag.commit != head.commit and not tags.is_no_release(tag.name)
    }
    ancestors = repository.tags_before(head.commit, list(others))
    if not ancestors:
        return []
    warning = Message(
        "no earlier tag reads as a version, so the notes hold the whole history",
        hint="if {earlier} is the previous release, ask for {earlier}..{head}",
        earlier=max(sorted(ancestors), key=lambda tag: others[tag].committed),
        head=head.name,
    )
    return [warning]
