"""The files in `.relnotes/`, and which of them are for a release."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text, short_path
from relnotes.history import previous
from relnotes.history.repository import Repository
from relnotes.messages import Message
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


@dataclass(frozen=True)
class StoredFile:
    """A file in `.relnotes/`, named `STEM.LANGUAGE.KIND`."""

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

    def files_for(self, resolved: ResolvedRange) -> list[tuple[StoredFile, bool]]:
        """List a release's files, the most specific last, each with whether it is its own."""
        version = parse_version(resolved.name or "")
        base = parse_version(resolved.previous or "")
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
                is_included = other.precedes(version) and (base is None or base.precedes(other))
                if (is_sibling and not version.is_final) or (is_included and not other.is_final):
                    ranked.append((0, other, file))
        ranked.sort(key=lambda row: (row[0], row[1].order if row[1] and row[0] == 0 else ()))
        return [(file, rank > 0) for rank, _, file in ranked]

    def path_for(self, resolved: ResolvedRange, language: str, kind: str) -> Path:
        """Return the path of the release's own file of that kind, which may not exist yet."""
        for file, is_own in self.files_for(resolved):
            is_named = is_own and file.stem.lower() != UNRELEASED
            if is_named and file.language == language and file.kind == kind:
                return self.writable(file.name)
        ending = kind if language == ANY_LANGUAGE else f"{language}.{kind}"
        return self.writable(f"{FOLDER}/{resolved.name or UNRELEASED}.{ending}")

    def writable(self, name: str) -> Path:
        """Return a file's path, and refuse one that is not safe to write to."""
        root = self._repository.root
        if not self._repository.has_work_tree:
            raise UsageError(
                Message(
                    "{root} has no work tree to write to", hint="run this in a checkout", root=root
                )
            )
        path = root / name
        if not is_inside(path, root / FOLDER) or not is_inside(path, root):
            raise UsageError(
                Message(
                    "{file} is outside {folder}/",
                    hint="check --name, and any links",
                    file=short_path(path),
                    folder=FOLDER,
                )
            )
        return path

    def settle_unreleased(self, name: str | None) -> list[Message]:
        """Give the files that were written before a tag its name, so that they stay its own."""
        files = [(f, self._tag_of(f) or name) for f in self.files if f.stem.lower() == UNRELEASED]
        moved = []
        for file, tag in (pair for pair in files if pair[1]):
            source = self._repository.root / file.name
            target = self.writable(f"{FOLDER}/{tag}{source.name[len(UNRELEASED) :]}")
            if target.exists():
                raise UsageError(
                    Message(
                        "{file} is for {tag}, as {other} is",
                        hint="merge them",
                        file=file.shown,
                        tag=tag,
                        other=target.name,
                    )
                )
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            moved.append(Message("{old} is now {new}", old=file.shown, new=short_path(target)))
        if moved:
            del self.files
            self._tags.clear()
        return moved

    def read_named(self, name: str) -> str | None:
        """Return the text of a file in the folder, if it is there."""
        name = f"{FOLDER}/{name}"
        file = StoredFile(name, shown=name, stem="", language="", kind="")
        if not self._repository.has_work_tree:
            return self.read(file) or None
        return self.read(file) if (self._repository.root / name).is_file() else None

    def read(self, file: StoredFile) -> str:
        """Return a file's text, from HEAD where there is no work tree."""
        root = self._repository.root
        if not self._repository.has_work_tree:
            return clean_text(self._repository.committed_file(file.name) or b"", file.shown)
        if not is_inside(root / file.name, root):
            raise UsageError(
                Message(
                    "{file} links out of the repository",
                    hint="put the file itself there",
                    file=file.shown,
                )
            )
        return read_text(root / file.name)

    @cached_property
    def files(self) -> list[StoredFile]:
        """Every editing, highlights and PO file, sorted by name."""
        root = self._repository.root
        if self._repository.has_work_tree:
            names = [
                p.relative_to(root).as_posix() for p in (root / FOLDER).rglob("*") if p.is_file()
            ]
        else:
            names = self._repository.committed_files(FOLDER)
        files = []
        for name in sorted(names):
            found = _NAME.fullmatch(name.removeprefix(f"{FOLDER}/"))
            if found:
                language = (found["language"] or ANY_LANGUAGE).lower().replace("-", "_")
                stem = found["stem"] or found["yml_stem"]
                kind = (found["kind"] or "yml").lower()
                if kind == "po" and language == ANY_LANGUAGE and parse_version(stem):
                    raise UsageError(
                        Message(
                            "{file} names no language",
                            hint="call it {stem}.LANG.po",
                            file=name,
                            stem=stem,
                        )
                    )
                files.append(StoredFile(name, short_path(root / name), stem, language, kind))
        return files

    def _takes_unreleased(self, file: StoredFile, resolved: ResolvedRange) -> bool:
        tag = self._tag_of(file)
        if tag is None:
            return resolved.tag is None
        owner, version = parse_version(tag), parse_version(resolved.name or "")
        if not (owner and version) or owner.tag_prefix != version.tag_prefix:
            return False
        is_its_final = not owner.is_final and owner.order.release == version.order.release
        return owner == version or is_its_final

    def _tag_of(self, file: StoredFile) -> str | None:
        """The first release that was tagged after an `unreleased` file was made."""
        if file.name not in self._tags:
            self._tags[file.name] = self._find_tag(file)
        return self._tags[file.name]

    def _find_tag(self, file: StoredFile) -> str | None:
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
