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
from relnotes.records import Span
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

    def files_for(self, span: Span) -> list[tuple[File, bool]]:
        """Those that apply, the most specific last, each with whether it is the release's own."""
        version, base = parse_version(span.name or ""), parse_version(span.previous or "")
        ranked = []
        for file in self._files:
            other = parse_version(file.stem)
            if file.stem == span.name or (version and other == version):
                ranked.append((2, other, file))
            elif file.stem.lower() == UNRELEASED and self._takes_unreleased(span):
                ranked.append((1, other, file))
            elif version and other and other.family == version.family:
                # A final release holds its pre-releases' work, and they hold a part of its.
                is_sibling = other.order.release == version.order.release
                is_folded = other.precedes(version) and (base is None or base.precedes(other))
                if (is_sibling and not version.is_final) or (is_folded and not other.is_final):
                    ranked.append((0, other, file))
        ranked.sort(key=lambda row: (row[0], row[1].order if row[1] and row[0] == 0 else ()))
        return [(file, rank > 0) for rank, _, file in ranked]

    def path_for(self, span: Span, language: str, kind: str) -> Path:
        """The release's own file of that kind, which may not exist yet."""
        root, stem = self._repository.root, span.name or UNRELEASED
        if not self._repository.has_work_tree:
            raise UsageError(f"{root} has no work tree to write to; run this in a checkout")
        own = (f for f, is_own in self.files_for(span) if is_own and f.stem.lower() != UNRELEASED)
        name = next((f.name for f in own if (f.language, f.kind) == (language, kind)), None)
        ending = kind if language == ANY_LANGUAGE else f"{language}.{kind}"
        path = root / (name or f"{FOLDER}/{stem}.{ending}")
        if not is_inside(path, root / FOLDER) or not is_inside(path, root):
            raise UsageError(
                f"{short_path(path)} is outside {FOLDER}/; check --name, and any links"
            )
        return path

    def settle_unreleased(self) -> list[str]:
        """Give the files that were written before a tag its name, so that they stay its own."""
        files = [file for file in self._files if file.stem.lower() == UNRELEASED]
        tag = self._tag_of_unreleased if files else None
        moved = []
        for file in files if tag else ():
            source = self._repository.root / file.name
            target = source.parent / f"{tag}{source.name[len(UNRELEASED) :]}"
            if target.exists():
                raise UsageError(f"{file.shown} is for {tag}, as {target.name} is; merge them")
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            moved.append(f"{file.shown} is now {short_path(target)}")
        if moved:
            del self._files
        return moved

    def read(self, file: File) -> str:
        root = self._repository.root
        if not self._repository.has_work_tree:
            return clean_text(self._repository.committed_file(file.name) or b"", file.shown)
        if not is_inside(root / file.name, root):
            raise UsageError(f"{file.shown} links out of the repository; put the file itself there")
        return read_text(root / file.name)

    @cached_property
    def _files(self) -> list[File]:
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
                files.append(File(name, short_path(root / name), stem, language, kind))
        return files

    def _takes_unreleased(self, span: Span) -> bool:
        if self._tag_of_unreleased is None:
            return span.tag is None
        owner, version = parse_version(self._tag_of_unreleased), parse_version(span.name or "")
        if not (owner and version) or owner.family != version.family:
            return False
        return owner == version or (
            not owner.is_final and owner.order.release == version.order.release
        )

    @cached_property
    def _tag_of_unreleased(self) -> str | None:
        """The first release that was tagged after the `unreleased` files were last changed."""
        repository = self._repository
        names = [file.name for file in self._files if file.stem.lower() == UNRELEASED]
        found = previous.releases(repository.tags.values())
        if commit := repository.last_change(names):
            later = repository.tags_after(commit, [release.tag.name for release in found])
            return next((r.tag.name for r in reversed(found) if r.tag.name in later), None)
        # Not committed, so git cannot tell when. The file says which release it came after.
        texts = (self.read(file) for file in self._files if file.name in names)
        since = next(filter(None, (_SINCE.search(text) for text in texts)), None)
        start = parse_version(since[1]) if since else None
        before_head = repository.tags_before("HEAD", [release.tag.name for release in found])
        if start:
            after = (r for r in reversed(found) if start.precedes(r.version))
            return next((r.tag.name for r in after if r.tag.name in before_head), None)
        head = repository.resolve(["HEAD"])[0]
        return next((r.tag.name for r in found if r.tag.commit == head), None)
