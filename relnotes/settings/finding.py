"""Which config a run uses: the one named, ours, else another tool's."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text, short_path
from relnotes.messages import Message, joined
from relnotes.reporter import Reporter
from relnotes.settings.convert import convert_config
from relnotes.settings.convert.reader import Conversion
from relnotes.settings.loading import CONFIG_NAMES, Source
from relnotes.yamlfile import emit

OTHER_TOOLS_FILES = (
    ".github/release.yml",
    ".github/release.yaml",
    ".github/release-drafter.yml",
    ".github/release-drafter.yaml",
    ".github/release-drafter.json",
)

# For a clone without a work tree: a file as HEAD has it.
ReadCommitted = Callable[[str], bytes | None]


class ConfigFinder:
    """Finds the config files of the repository at `root`."""

    def __init__(self, root: Path, committed: ReadCommitted | None, reporter: Reporter) -> None:
        self._root = root
        self._committed = committed
        self._reporter = reporter

    def find(self, named: Path | None, *, has_preset: bool) -> Source | None:
        """Return the config to use. A preset takes the place of another tool's file."""
        if named:
            root = self._root if is_inside(named, self._root) else named.parent
            source = Source(read_text(named), named, root)
            return self._converted(source) or source
        own = self.own()
        if own or has_preset:
            return own
        return next(filter(None, map(self._converted, self._read(OTHER_TOOLS_FILES))), None)

    def own(self) -> Source | None:
        """Return the repository's `.relnotes.yml`, if it has one."""
        found = list(self._read(CONFIG_NAMES))
        if len(found) > 1:
            first, *others = (source.path.name for source in found)
            raise UsageError(
                Message(
                    "{root} has both {first} and {second}",
                    hint="keep one",
                    root=self._root,
                    first=first,
                    second=joined(others, " and "),
                )
            )
        return found[0] if found else None

    def other_tools_config(self) -> tuple[Source, Conversion] | None:
        """Return the first config of another tool, and its conversion."""
        for source in self._read(OTHER_TOOLS_FILES):
            conversion = convert_config(source.text, short_path(source.path))
            if conversion:
                return source, conversion
        return None

    def _converted(self, source: Source) -> Source | None:
        name = short_path(source.path)
        conversion = convert_config(source.text, name)
        if conversion is None:
            return None
        remarks = [Message("using {file}", file=name), *conversion.remarks]
        if conversion.unused:
            unused = joined(dict.fromkeys(conversion.unused))
            remarks.append(Message("these have no effect: {keys}", keys=unused))
        self._reporter.note(joined(remarks, "; "))
        # It is the text that `init` would write, so both give the same settings.
        converted = source.path.with_name(f"{source.path.name} (converted)")
        return Source(emit.document(conversion.config), converted, source.root, name)

    def _read(self, names: Sequence[str]) -> Iterator[Source]:
        for name in names:
            path = self._root / name
            if self._committed:
                data = self._committed(name)
                if data is not None:
                    yield Source(clean_text(data, name), path, self._root)
            elif path.parent.is_dir():
                yield from self._read_in_any_case(path)

    def _read_in_any_case(self, path: Path) -> Iterator[Source]:
        for found in sorted(path.parent.iterdir()):
            if found.name.lower() != path.name:
                continue
            if not is_inside(found, self._root):
                raise UsageError(
                    Message(
                        "{file} links out of the repository",
                        hint="pass it with --config",
                        file=found,
                    )
                )
            yield Source(read_text(found), found, self._root)
