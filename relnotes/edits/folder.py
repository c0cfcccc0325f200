"""The files in `.relnotes/`, and which of them are for a release."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text, short_path
from relnotes.history import previous
from relnotes.history.repository import Repository
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.versions import parse_version

FOLDER = ".relnotes"
UNRELEASED = "unreleased"

_NAME = re.compile(
    r"(?P<stem>.+?)(?:\.(?P<language>[a-z]{2,3}(?:[-_][a-z]{2,4}){0,2}))?\.(?P<kind>md|po)"
    r"|(?P<yml_stem>.+)\.ya?ml",
    re.IGNORECASE,
)
_SINCE = re.compile(r"^# For what follows (\S+)\.$", re.MULTILINE)


class File(NamedTuple):
    name: str
    """From the repository's top."""
    shown: str
    stem: str
    language: str
    kind: str


class Folder:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._tags: dict[str, str | None] = {}

    def files_for(self, resolved: ResolvedRange) -> list[tuple[File, bool]]:
        """Those that apply, the most specific last, each with whether it is the release's own."""
        version, base = parse_version(resolved.name or ""), parse_version(resolved.previous or "")
        ranked = []
        for file in self.files:
            other = parse_version(file.stem)
            if file.stem == resolved.name or (version and other == version):
                ranked.append((2, other, file))
            elif file.stem.lower() == UNRELEASED and self._takes_unreleased(file, resolved):
                ranked.append((1, other, file))
            elif version and other and other.tag_prefix == version.tag_prefix:
                # A final release holds its pre-releases' work, and they hold a part of its.
                is_sibling = other.order.release == version.order.release
                is_folded = other.precedes(version) and (base is None or base.precedes(other))
                if (is_sibling and not version.is_final) or (is_folded and not other.is_final):
                    ranked.append((0, other, file))
        ranked.sort(key=lambda row: (row[0], row[1].order if row[1] and row[0] == 0 else ()))
        return [(file, rank > 0) for rank, _, file in ranked]

    def path_for(self, resolved: ResolvedRange, language: str, kind: str) -> Path:
        """The release's own file of that kind, which may not exist yet."""
        own = (
            f for f, is_own in self.files_for(resolved) if is_own and f.stem.lower() != UNRELEASED
        )
        name = next((f.name for f in own if (f.language, f.kind) == (language, kind)), None)
        ending = kind if language == ANY_LANGUAGE else f"{language}.{kind}"
        return self.writable(name or f"{FOLDER}/{resolved.name or UNRELEASED}.{ending}")

    def writable(self, name: str) -> Path:
        root = self._repository.root
        if not self._repository.has_work_tree:
            raise UsageError(f"{root} has no work tree to write to; run this in a checkout")
        path = root / name
        if not is_inside(path, root / FOLDER) or not is_inside(path, root):
            raise UsageError(
                f"{short_path(path)} is outside {FOLDER}/; check --name, and any links"
            )
        return path

    def settle_unreleased(self, name: str | None) -> list[str]:
        """Give the files that were written before a tag its name, so that they stay its own."""
        files = [(f, self._tag_of(f) or name) for f in self.files if f.stem.lower() == UNRELEASED]
        moved = []
        for file, tag in (pair for pair in files if pair[1]):
            source = self._repository.root / file.name
            target = self.writable(f"{FOLDER}/{tag}{source.name[len(UNRELEASED) :]}")
            if target.exists():
                raise UsageError(f"{file.shown} is for {tag}, as {target.name} is; merge them")
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            moved.append(f"{file.shown} is now {short_path(target)}")
        if moved:
            del self.files
            self._tags.clear()
        return moved

    def read_named(self, name: str) -> str | None:
        repository, name = self._repository, f"{FOLDER}/{name}"
        is_there = (repository.root / name).is_file() or not repository.has_work_tree
        text = self.read(File(name, name, "", "", "")) if is_there else None
        return text if repository.has_work_tree else text or None

    def read(self, file: File) -> str:
        root = self._repository.root
        if not self._repository.has_work_tree:
            return clean_text(self._repository.committed_file(file.name) or b"", file.shown)
        if not is_inside(root / file.name, root):
            raise UsageError(f"{file.shown} links out of the repository; put the file itself there")
        return read_text(root / file.name)

    @cached_property
    def files(self) -> list[File]:
        root = self._repository.root
        if self._repository.has_work_tree:
            names = [
                p.relative_to(root).as_posix() for p in (root / FOLDER).rglob("*") if p.is_file()
            ]
        else:
            names = self._repository.committed_files(FOLDER)
        files = []
        for name in sorted(names):
            if found := _NAME.fullmatch(name.removeprefix(f"{FOLDER}/")):
                language = (found["language"] or ANY_LANGUAGE).lower().replace("-", "_")
                stem, kind = found["stem"] or found["yml_stem"], (found["kind"] or "yml").lower()
                if kind == "po" and language == ANY_LANGUAGE and parse_version(stem):
                    raise UsageError(f"{name} names no language; call it {stem}.LANG.po")
                files.append(File(name, short_path(root / name), stem, language, kind))
        return files

    def _takes_unreleased(self, file: File, resolved: ResolvedRange) -> bool:
        tag = self._tag_of(file)
        if tag is None:
            return resolved.tag is None
        owner, version = parse_version(tag), parse_version(resolved.name or "")
        if not (owner and version) or owner.tag_prefix != version.tag_prefix:
            return False
        is_its_final = not owner.is_final and owner.order.release == version.order.release
        return owner == version or is_its_final

    def _tag_of(self, file: File) -> str | None:
        """The first release that was tagged after an `unreleased` file was made."""
        if file.name not in self._tags:
            self._tags[file.name] = self._find_tag(file)
        return self._tags[file.name]

    def _find_tag(self, file: File) -> str | None:
        repository = self._repository
        if commit := repository.added_in(file.name):
            later = previous.releases(repository.tags_containing(commit))
            return later[-1].tag.name if later else None
        # Git cannot tell when it was made, but `relnotes edit` notes the release that it follows.
        beside = (f for f in self.files if f.stem == file.stem and not repository.added_in(f.name))
        since = next(filter(None, (_SINCE.search(self.read(other)) for other in beside)), None)
        if since and (start := parse_version(since[1])):
            found = previous.with_prefix(repository, start.tag_prefix)
            higher = [tag.name for tag, version in reversed(found) if start.precedes(version)]
            passed = repository.tags_before("HEAD", higher)
            return next((name for name in higher if name in passed), None)
        [head] = repository.resolve(["HEAD"])
        at_head = previous.releases(repository.tags.on([head] if head else []))
        return at_head[0].tag.name if at_head else None
