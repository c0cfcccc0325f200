"""Reading the RANGE argument, and finding the ends that it names."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

from relnotes.errors import RelnotesError, UsageError, closest
from relnotes.history import previous
from relnotes.history.commits import FETCH_HINT
from relnotes.history.git import GitError
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.records import Tag
from relnotes.text import one_line
from relnotes.versions import parse_version

HEAD = "HEAD"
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
class End:
    """One end of a range."""

    name: str
    commit: str
    tag: Tag | None = None

    @classmethod
    def at(cls, tag: Tag) -> "End":
        return cls(tag.name, tag.commit, tag)


def split_range(repository: Repository, range_text: str) -> tuple[str | None, str]:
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
    return ends[0], ends[1] or HEAD


def find_end(repository: Repository, name: str, range_text: str | None) -> End:
    """Find the tag, branch or commit of this name, or say what was probably meant."""
    tags = repository.tags
    tag = tags.get(name) or tags.get(re.sub(r"^(refs/)?tags/", "", name))
    if tag:
        return End.at(tag)
    try:
        commit, head = repository.resolve([name, HEAD])
    except GitError as error:  # such as `@{u}` without an upstream
        message = Message(
            "git cannot read '{name}' ({cause})",
            hint="name a tag or a commit",
            name=name,
            cause=error.cause,
        )
        raise UnknownRevisionError(message, name) from None
    if commit:
        return End(name, commit)
    if head is None and (name == HEAD or not tags):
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
    if name == range_text and _is_coming_version(repository, name):
        hint = Message(
            "{advice}. Before it is tagged, write `--name {name}`", advice=hint, name=name
        )
    message = Message("there is no tag, branch or commit '{name}'", hint=hint, name=name)
    return UnknownRevisionError(message, name)


def _is_coming_version(repository: Repository, name: str) -> bool:
    """Return whether the name is a version above all releases."""
    version = parse_version(name)
    releases = previous.with_prefix(repository, version.tag_prefix) if version else []
    return bool(version and releases and releases[0].version.precedes(version))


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
