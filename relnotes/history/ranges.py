"""From the RANGE argument to the two commits that it means."""

import datetime
import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

from relnotes.errors import RelnotesError, UsageError, closest
from relnotes.history import previous
from relnotes.history.commits import FETCH_HINT
from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.history.schemes import Released
from relnotes.messages import Message
from relnotes.records import ResolvedRange, Tag
from relnotes.text import one_line
from relnotes.versions import parse_version

_HEAD = "HEAD"
_DOTS = re.compile(r"\.\.\.?")
_COMPARE_URL = re.compile(r"https?://.*?/compare/([^?#]+).*")
TAGS_HINT = Message(
    "run `git fetch --tags` (`git fetch --unshallow --tags` in a shallow clone), "
    "or set `fetch-depth: 0` on actions/checkout"
)


class UnknownRevisionError(UsageError):
    """An end of the range, `name`, is no tag, branch or commit."""

    def __init__(self, message: Message, name: str = "") -> None:
        super().__init__(message)
        self.name = name


@dataclass(frozen=True)
class _End:
    """One end of a range."""

    name: str
    commit: str
    tag: Tag | None = None

    @classmethod
    def at(cls, tag: Tag) -> "_End":
        return cls(tag.name, tag.commit, tag)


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
    base_name, head_name = _split(repository, range_text or _HEAD)
    base_name = base_name or pinned
    base = _find(repository, base_name, range_text) if base_name else None
    head = _find(repository, head_name, range_text)
    if base:
        _refuse_backwards(repository, base, head)
    if head.name == _HEAD and (tag := _tag_at(repository, head.commit, base, name, tag_prefix)):
        head = _End.at(tag)

    date = head.tag.date if head.tag else repository.commit_dates([head.commit])[head.commit]
    if base is None and (tag := _previous_tag(repository, head, date, name, tag_prefix)):
        base = _End.at(tag)

    misplaced = _check_position(repository, head)
    warnings = [*misplaced, *_check_prefix(repository, name, tag_prefix)]
    if base is None and tag_prefix is None:
        warnings += _check_first_release(repository, head, name)
    if name and name in repository.tags and repository.tags[name].commit != head.commit:
        warnings.append(
            Message("{name} is already the tag of another commit", hint="check --name", name=name)
        )

    tag_name = head.tag.name if head.tag else None
    is_forges_head = head.name == _HEAD and not name and repository.is_on_default_branch()
    return ResolvedRange(
        head=head.commit,
        base=base.commit if base else None,
        name=name or tag_name,
        tag=tag_name,
        previous=base.name if base else None,
        date=date,
        has_given_base=base_name is not None,
        head_name=_HEAD if is_forges_head else head.commit,
        misplaced=bool(misplaced),
        warnings=tuple(warnings),
    )


def _split(repository: Repository, range_text: str) -> tuple[str | None, str]:
    """Return the names of the base, if there is one, and of the head."""
    if range_text in repository.tags:
        return None, range_text
    text = one_line(range_text)
    if url := _COMPARE_URL.fullmatch(text):
        text = unquote(url[1])
    if not all(part in repository.tags for part in _DOTS.split(text) if part):
        text = unicodedata.normalize("NFKC", text).replace("。", ".")
    ends = [end.strip() for end in _DOTS.split(text)]
    if len(ends) > 2 or not ends[0]:
        raise UsageError(
            Message("cannot read the range '{range}'", hint="write A..B, A.. or B", range=text)
        )
    if len(ends) == 1:
        return None, ends[0]
    return ends[0], ends[1] or _HEAD


def _find(repository: Repository, name: str, range_text: str | None) -> _End:
    tags = repository.tags
    tag = tags.get(name) or tags.get(re.sub(r"^(refs/)?tags/", "", name))
    if tag:
        return _End.at(tag)
    try:
        commit, head = repository.resolve([name, _HEAD])
    except GitError as error:  # such as `@{u}` without an upstream
        message = Message(
            "git cannot read '{name}' ({cause})",
            hint="name a tag or a commit",
            name=name,
            cause=error.cause,
        )
        raise UnknownRevisionError(message, name) from None
    if commit:
        return _End(name, commit)
    if head is None and (name == _HEAD or not tags):
        raise RelnotesError(
            Message(
                "{root} has no commit on its current branch",
                hint="commit something, or check out a branch that has",
                root=repository.root,
            )
        )
    raise _not_found(repository, name, range_text)


def _not_found(repository: Repository, name: str, range_text: str | None) -> RelnotesError:
    if repository.cut_commits:
        return RelnotesError(
            Message(
                "there is no tag, branch or commit '{name}' in this shallow clone",
                hint=FETCH_HINT,
                name=name,
            )
        )
    if not repository.tags:
        return RelnotesError(
            Message(
                "there is no tag, branch or commit '{name}', and this clone has no tags",
                hint=TAGS_HINT,
                name=name,
            )
        )
    hint = Message("`git tag` lists the tags. If it is new, run `git fetch --tags`")
    if likely := _likely_name(repository, name):
        hint = Message(
            "did you mean `relnotes {range}`? If it is new, run `git fetch --tags`",
            range=_corrected_range(range_text or "", name, likely),
        )
    message = Message("there is no tag, branch or commit '{name}'", hint=hint, name=name)
    return UnknownRevisionError(message, name)


def _likely_name(repository: Repository, name: str) -> str | None:
    """Return the tag or branch that was probably meant, preferring a tag of the same version."""
    if version := parse_version(name):
        releases = previous.releases(repository.tags.values())
        same = [other.tag.name for other in releases if other.version.order == version.order]
        if same:
            return closest(name, same) or same[0]
    return closest(name, [*repository.tags, *repository.branches()])


def _corrected_range(range_text: str, wrong: str, right: str) -> str:
    as_an_end = rf"(^|(?<=\.\.)){re.escape(wrong)}($|(?=\.\.))"
    corrected = re.sub(as_an_end, lambda _: right, range_text)
    return corrected if right in corrected else right


def _refuse_backwards(repository: Repository, base: _End, head: _End) -> None:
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


def _tag_at(
    repository: Repository, commit: str, base: _End | None, name: str | None, tag_prefix: str | None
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
    head: _End,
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


def _check_position(repository: Repository, head: _End) -> list[Message]:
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


def _check_prefix(
    repository: Repository, name: str | None, tag_prefix: str | None
) -> list[Message]:
    if name or tag_prefix is None or previous.with_prefix(repository, tag_prefix):
        return []
    warning = Message(
        "no tag has the prefix '{prefix}'",
        hint="check --tag-prefix, or pass --name",
        prefix=tag_prefix,
    )
    return [warning]


def _check_first_release(repository: Repository, head: _End, name: str | None) -> list[Message]:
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
        return []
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
