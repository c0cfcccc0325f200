"""The files that `.relnotes/` holds at one moment, and which of them are for a release."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from relnotes.errors import UsageError
from relnotes.history import previous
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.versions import Version, parse_version

FOLDER = ".relnotes"
UNRELEASED = "unreleased"

_NAME = re.compile(
    r"(?P<stem>.+?)(?:\.(?P<language>[a-z]{2,3}(?:[-_][a-z]{2,4}){0,2}))?\.(?P<kind>md|po)"
    r"|(?P<yml_stem>.+)\.ya?ml",
    re.IGNORECASE,
)
# What editors and file managers put after a release's name: `.yml.txt`, ` (1).md`, ` - Copy.md`.
_ENDINGS = re.compile(r"(?:[. ](?:[^\W\d]|-)+| ?\(\d+\))+$")
# Backups, and what gettext's tools make from a PO file.
_MADE_BY_TOOLS = re.compile(r"(?:~|\.(?:bak|orig|rej|sw[op]|tmp|mo|pot))$", re.IGNORECASE)
# What `edit` writes in each language that it speaks.
_SINCE = re.compile(r"^# (?:For what follows|起点是) (\S+)[.。]$", re.MULTILINE)


@dataclass(frozen=True)
class StoredFile:
    """A file in `.relnotes/`, named `STEM.LANGUAGE.KIND`."""

    name: str
    """From the repository's top."""
    shown: str
    stem: str
    language: str = ANY_LANGUAGE
    kind: str = ""
    """`yml`, `md` or `po`; empty for any other file."""

    @property
    def is_unreleased(self) -> bool:
        return self.stem.lower() == UNRELEASED


def parse_name(name: str, shown: str) -> StoredFile:
    """Tell from a file's path what it holds, and for which release."""
    inner = name.removeprefix(f"{FOLDER}/")
    found = _NAME.fullmatch(inner)
    if not found:
        return StoredFile(name, shown, stem=inner)
    stem = found["stem"] or found["yml_stem"]
    language = (found["language"] or ANY_LANGUAGE).lower().replace("-", "_")
    kind = (found["kind"] or "yml").lower()
    if kind == "po" and language == ANY_LANGUAGE and parse_version(stem):
        raise UsageError(
            Message("{file} names no language", hint="call it {stem}.LANG.po", file=name, stem=stem)
        )
    return StoredFile(name, shown, stem, language, kind)


def base_version(resolved: ResolvedRange) -> Version | None:
    """Return the version of a range's base, unless it is of another scheme than the release."""
    version = parse_version(resolved.name or "")
    base = parse_version(resolved.previous or "")
    if base and version and base.is_date != version.is_date:
        return None
    return base


class Listing:
    """Use one for one job, and then ask the folder for a new one."""

    def __init__(
        self,
        repository: Repository,
        files: Sequence[StoredFile],
        read: Callable[[StoredFile], str],
    ) -> None:
        self.files = [file for file in files if file.kind]
        """Every editing, highlights and PO file, sorted by name."""
        self._repository = repository
        self._read = read
        self._tags: dict[str, str | None] = {}
        self._with_odd_endings: list[tuple[StoredFile, str]] = []
        for file in files:
            bare = _ENDINGS.sub("", file.stem)
            if (bare != file.stem or not file.kind) and not _MADE_BY_TOOLS.search(file.name):
                self._with_odd_endings.append((file, bare))
            elif file.kind and "/" in file.stem and not parse_version(file.stem):
                self._with_odd_endings.append((file, posixpath.dirname(file.stem)))

    def files_for(self, resolved: ResolvedRange) -> list[tuple[StoredFile, bool]]:
        """List a release's files, the most specific last, each with whether it is its own."""
        version = parse_version(resolved.name or "")
        base = base_version(resolved)
        inherited: list[tuple[Version, StoredFile]] = []
        unreleased = []
        named = []
        for file in self.files:
            other = self.version_of(file)
            if file.is_unreleased and self._takes_unreleased(file, resolved):
                unreleased.append(file)
            elif file.stem == resolved.name or (version and other == version):
                named.append(file)
            elif version and other and _inherits(version, base, other):
                inherited.append((other, file))
        inherited.sort(key=lambda pair: pair[0].order)
        own = [(file, True) for file in (*unreleased, *named)]
        return [(file, False) for _, file in inherited] + own

    def misnamed_for(self, resolved: ResolvedRange) -> list[StoredFile]:
        """List the files that start with the release's name, but go on as none of its files do."""
        version = parse_version(resolved.name or "")
        found = []
        for file, bare in self._with_odd_endings:
            is_named = bare == resolved.name or (version and parse_version(bare) == version)
            if is_named or (bare.lower() == UNRELEASED and self._takes_unreleased(file, resolved)):
                found.append(file)
        return found

    def version_of(self, file: StoredFile) -> Version | None:
        """Return the version that a file was written for."""
        name = self.tag_of(file) if file.is_unreleased else file.stem
        return parse_version(name or "")

    def tag_of(self, file: StoredFile) -> str | None:
        """Return the first release that was tagged after an `unreleased` file was made."""
        if file.name not in self._tags:
            self._tags[file.name] = self._find_tag(file)
        return self._tags[file.name]

    def _takes_unreleased(self, file: StoredFile, resolved: ResolvedRange) -> bool:
        tag = self.tag_of(file)
        if tag is None:
            return resolved.tag is None
        version = parse_version(resolved.name or "")
        return tag == resolved.name or (version is not None and parse_version(tag) == version)

    def _find_tag(self, file: StoredFile) -> str | None:
        repository = self._repository
        commit = repository.added_in(file.name)
        if commit:
            later = previous.releases_among(repository, repository.tags_containing(commit))
            return later[-1].tag.name if later else None
        start = self._noted_start(file)
        if start:
            return self._first_tag_after(start)
        [head] = repository.resolve(["HEAD"])
        at_head = previous.releases_among(repository, repository.tags.on([head] if head else []))
        return at_head[0].tag.name if at_head else None

    def _noted_start(self, file: StoredFile) -> Version | None:
        """Git cannot tell when an uncommitted file was made, but `edit` notes what it follows."""
        for other in self.files:
            if other.stem == file.stem and not self._repository.added_in(other.name):
                since = _SINCE.search(self._read(other))
                if since:
                    return parse_version(since[1])
        return None

    def _first_tag_after(self, start: Version) -> str | None:
        releases = previous.with_prefix(self._repository, start.tag_prefix)
        own = next((one for one in releases if one.version == start), None)
        if own:
            higher = [one.tag.name for one in reversed(releases) if own.is_below(one)]
        else:
            higher = [one.tag.name for one in reversed(releases) if start.precedes(one.version)]
        passed = self._repository.tags_before("HEAD", higher)
        return next((name for name in higher if name in passed), None)


def _inherits(version: Version, base: Version | None, other: Version) -> bool:
    """A final release holds its pre-releases' work, and they hold a part of its."""
    if other.tag_prefix != version.tag_prefix:
        return False
    if other.order.release == version.order.release and not version.is_final:
        return True
    is_included = other.precedes(version) and (base is None or base.precedes(other))
    return is_included and not other.is_final
