"""From RANGE as it was typed to the two commits that it means."""

import re
import unicodedata
from typing import NamedTuple
from urllib.parse import unquote

from relnotes.errors import RelnotesError, UsageError, closest
from relnotes.history import previous
from relnotes.history.commits import FETCH_HINT
from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.records import ResolvedRange, Tag
from relnotes.text import one_line
from relnotes.versions import parse_version

_HEAD = "HEAD"
TAGS_HINT = (
    "run `git fetch --tags` (`git fetch --unshallow --tags` in a shallow clone), "
    "or set `fetch-depth: 0` on actions/checkout"
)


class _End(NamedTuple):
    name: str
    commit: str
    tag: Tag | None = None


def resolve_range(
    repository: Repository,
    typed: str | None,
    name: str | None,
    tag_prefix: str | None,
    pinned: str | None = None,
) -> ResolvedRange:
    """`name` names a release that has no tag yet, or renames one that has.

    `family` is the prefix of the tags to choose among, where the range itself does not tell.
    """
    found = previous.releases(repository.tags.values())
    base_name, head_name = _split(repository, typed or _HEAD)
    base_name = base_name or pinned
    base = _find(repository, base_name, typed) if base_name else None
    head = _find(repository, head_name, typed)
    if base:
        _refuse_backwards(repository, base, head)
    if head.name == _HEAD:
        head = _tag_at_head(repository, head, base, name, tag_prefix)
    date = head.tag.date if head.tag else repository.commit_dates([head.commit])[head.commit]
    warnings, stray = [], None
    tagged = parse_version(head.tag.name) if head.tag else None
    if head.tag and tagged:
        target = previous.Released(head.tag, tagged)
        base = base or _end(previous.before_version(repository, found, target))
        if stray := previous.misplaced(repository, found, target):
            warnings.append(stray_tag_warning(head.tag, stray, "its notes hold later work"))
    elif name and (named := parse_version(name)):
        base = base or _end(previous.before_name(repository, named, head.commit, date))
    else:
        own = previous.main_releases(found, tag_prefix)
        until = head.tag.date if head.tag else None  # A tag's notes do not change with time.
        base = base or _end(previous.before_commit(repository, own, head.commit, until))
    if tag_prefix is not None and not any(
        release.version.tag_prefix == tag_prefix for release in found
    ):
        warnings += (
            []
            if name
            else [f"no tag has the prefix '{tag_prefix}'; check --tag-prefix, or pass --name"]
        )
    elif base is None and tag_prefix is None:
        warnings += _check_first_release(repository, head, name)
    if name in repository.tags and repository.tags[name].commit != head.commit:
        warnings.append(f"{name} is already the tag of another commit; check --name")
    return ResolvedRange(
        head=head.commit,
        base=base.commit if base else None,
        name=name or (head.tag.name if head.tag else None),
        tag=head.tag.name if head.tag else None,
        previous=base.name if base else None,
        date=date,
        has_typed_base=base_name is not None,
        head_name=_HEAD
        if head.name == _HEAD and not name and repository.is_on_default_branch()
        else head.commit,
        misplaced=stray is not None,
        warnings=tuple(warnings),
    )


def stray_tag_warning(tag: Tag, later: Tag, effect: str) -> str:
    return (
        f"{tag.name} is on a newer commit than {later.name}, so {effect}; "
        "check that the tag is on the right commit"
    )


def _split(repository: Repository, typed: str) -> tuple[str | None, str]:
    if typed in repository.tags:
        return None, typed
    text = one_line(typed)
    if address := re.fullmatch(r"https?://.*?/compare/([^?#]+).*", text):
        text = unquote(address[1])
    if not all(part in repository.tags for part in re.split(r"\.\.\.?", text) if part):
        text = unicodedata.normalize("NFKC", text).replace("。", ".")
    ends = [end.strip() for end in re.split(r"\.\.\.?", text)]
    if len(ends) > 2 or not ends[0]:
        raise UsageError(f"cannot read the range '{text}'; write A..B, A.. or B")
    return (None, ends[0]) if len(ends) == 1 else (ends[0], ends[1] or _HEAD)


def _end(tag: Tag | None) -> _End | None:
    return _End(tag.name, tag.commit, tag) if tag else None


def _find(repository: Repository, name: str, typed: str | None) -> _End:
    tags = repository.tags
    if tag := tags.get(name) or tags.get(re.sub(r"^(refs/)?tags/", "", name)):
        return _End(tag.name, tag.commit, tag)
    try:
        commit, head = repository.resolve([name, _HEAD])
    except GitError as error:  # such as `@{u}` without an upstream
        raise UsageError(
            f"git cannot read '{name}' ({error.cause}); name a tag or a commit"
        ) from None
    if commit:
        return _End(name, commit)
    if head is None and (name == _HEAD or not tags):
        raise RelnotesError(
            f"{repository.root} has no commit on its current branch; "
            "commit something, or check out a branch that has"
        )
    unknown = f"there is no tag, branch or commit '{name}'"
    if repository.cut_commits:
        raise RelnotesError(f"{unknown} in this shallow clone; {FETCH_HINT}")
    if not tags:
        raise RelnotesError(f"{unknown}, and this clone has no tags; {TAGS_HINT}")
    fetch = "If it is new, run `git fetch --tags`"
    if likely := _likely(repository, name):
        call = re.sub(rf"(^|(?<=\.\.)){re.escape(name)}($|(?=\.\.))", lambda _: likely, typed or "")
        raise UsageError(
            f"{unknown}; did you mean `relnotes {call if likely in call else likely}`? {fetch}"
        )
    raise UsageError(f"{unknown}; `git tag` lists the tags. {fetch}")


def _likely(repository: Repository, name: str) -> str | None:
    if version := parse_version(name):
        same = (
            release.tag.name
            for release in previous.releases(repository.tags.values())
            if release.version.order == version.order
        )
        if names := list(same):
            return closest(name, names) or names[0]
    return closest(name, [*repository.tags, *repository.branches()])


def _refuse_backwards(repository: Repository, base: _End, head: _End) -> None:
    if base.commit == head.commit:
        return
    first, second = (parse_version(end.name) if end.tag else None for end in (base, head))
    if first and second and first.tag_prefix == second.tag_prefix:
        is_backwards = second.precedes(first)
    else:
        is_backwards = repository.common_ancestors([base.commit, head.commit]) == [head.commit]
    if is_backwards:
        raise UsageError(
            f"{head.name} comes before {base.name}, so the range is backwards; "
            f"did you mean `relnotes {head.name}..{base.name}`?"
        )


def _tag_at_head(
    repository: Repository, head: _End, base: _End | None, name: str | None, tag_prefix: str | None
) -> _End:
    """HEAD as the release that is tagged on it, if one is and no other name is asked for."""
    here = [tag for tag in repository.tags.values() if tag.commit == head.commit]
    if name:
        return _end(next((tag for tag in here if tag.name == name), None)) or head
    found = previous.releases(here)
    if base and base.tag and (start := parse_version(base.name)):
        found = [release for release in found if start.precedes(release.version)]
    return _end(next((tag for tag, _ in previous.main_releases(found, tag_prefix)), None)) or head


def _check_first_release(repository: Repository, head: _End, name: str | None) -> list[str]:
    """With no earlier release the notes hold all history: right only if no tag is missing."""
    if repository.fetches_no_tags and len(repository.tags) <= 1:
        raise RelnotesError(
            f"this clone was made without tags, so the previous release is unknown; {TAGS_HINT}. "
            "For a first release, run `git config --unset remote.origin.tagOpt`"
        )
    if not repository.tags and not name and repository.remotes():
        return [
            "this clone has no tags, so the notes hold its whole history; "
            f"pass --name for a first release, or {TAGS_HINT}"
        ]
    version = parse_version(name or head.name)
    others = [
        tag.name
        for tag, other in previous.releases(repository.tags.values())
        if version and other.tag_prefix != version.tag_prefix and other.order < version.order
    ]
    ancestors = repository.tags_before(head.commit, others)
    if earlier := next((tag for tag in others if tag in ancestors), None):
        return [
            "no earlier tag has this prefix, so the notes hold the whole history; "
            f"if the prefix was changed, ask for {earlier}..{head.name}"
        ]
    return []
