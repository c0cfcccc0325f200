"""The folder `.relnotes/`: listing, reading and renaming its files. It remembers nothing."""

from pathlib import Path

from relnotes.edits.listing import FOLDER, UNRELEASED, Listing, StoredFile, parse_name
from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text, short_path
from relnotes.history.repository import Repository
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.records import ResolvedRange
from relnotes.writing import locked


class Folder:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def listing(self) -> Listing:
        """List the files as they are now."""
        root = self._repository.root
        if self._repository.has_work_tree:
            paths = [path for path in (root / FOLDER).rglob("*") if path.is_file()]
            names = [path.relative_to(root).as_posix() for path in paths]
        else:
            names = self._repository.committed_files(FOLDER)
        files = [parse_name(name, short_path(root / name)) for name in sorted(names)]
        return Listing(self._repository, files, self.read)

    def path_for(self, resolved: ResolvedRange, language: str, kind: str) -> Path:
        """Return the path of the release's own file of that kind, which may not exist yet."""
        for file, is_own in self.listing().files_for(resolved):
            is_named = is_own and not file.is_unreleased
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

    def settle_unreleased(self, resolved: ResolvedRange) -> list[Message]:
        """Give the files that were written before a tag its name, so that they stay its own.

        Those that no tag has followed get the name of `resolved`, if that is the coming release.
        """
        moved = []
        with locked(self._repository.root / FOLDER / UNRELEASED):
            for target, file in self._new_names(resolved).items():
                target.parent.mkdir(parents=True, exist_ok=True)
                (self._repository.root / file.name).rename(target)
                moved.append(Message("{old} is now {new}", old=file.shown, new=short_path(target)))
        return moved

    def read_named(self, name: str) -> str | None:
        """Return the text of a file in the folder, if it is there."""
        name = f"{FOLDER}/{name}"
        file = StoredFile(name, shown=name, stem="")
        if not self._repository.has_work_tree:
            return self.read(file) or None
        if not (self._repository.root / name).is_file():
            return None
        return self.read(file)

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

    def _new_names(self, resolved: ResolvedRange) -> dict[Path, StoredFile]:
        """Check every renaming before the first is made, so that a refusal changes nothing."""
        listing = self.listing()
        targets: dict[Path, StoredFile] = {}
        for file in listing.files:
            if not file.is_unreleased:
                continue
            tag = listing.tag_of(file) or self._coming_name(resolved)
            if tag is None or tag.lower() == UNRELEASED:
                continue
            ending = Path(file.name).name[len(UNRELEASED) :]
            target = self.writable(f"{FOLDER}/{tag}{ending}")
            if target.exists() or target in targets:
                raise UsageError(
                    Message(
                        "{file} is for {tag}, as {other} is",
                        hint="merge them",
                        file=file.shown,
                        tag=tag,
                        other=targets[target].shown if target in targets else target.name,
                    )
                )
            targets[target] = file
        return targets

    def _coming_name(self, resolved: ResolvedRange) -> str | None:
        """The range's name, if it ends at HEAD and has no tag."""
        if resolved.tag is None and self._repository.resolve(["HEAD"]) == [resolved.head]:
            return resolved.name
        return None
