"""Which config a run uses: the one named, ours, else a peer's."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import clean_text, is_inside, read_text, short_path
from relnotes.reporter import Reporter
from relnotes.settings.convert import as_yaml, convert_peer
from relnotes.settings.convert.reader import Conversion
from relnotes.settings.loading import CONFIG_NAMES, Source

PEER_FILES = (
    ".github/release.yml",
    ".github/release.yaml",
    ".github/release-drafter.yml",
    ".github/release-drafter.yaml",
    ".github/release-drafter.json",
)

# For a clone without a work tree: a file as HEAD has it.
ReadCommitted = Callable[[str], bytes | None]


class ConfigFinder:
    def __init__(self, root: Path, committed: ReadCommitted | None, reporter: Reporter) -> None:
        self._root = root
        self._committed = committed
        self._progress = reporter

    def find(self, named: Path | None, *, has_preset: bool) -> Source | None:
        if named:
            root = self._root if is_inside(named, self._root) else named.parent
            source = Source(read_text(named), named, root)
            return self._converted(source) or source
        if own := self.own():
            return own
        peers = () if has_preset else self._read(PEER_FILES)
        return next(filter(None, map(self._converted, peers)), None)

    def own(self) -> Source | None:
        found = list(self._read(CONFIG_NAMES))
        if len(found) > 1:
            names = " and ".join(source.path.name for source in found)
            raise UsageError(f"{self._root} has both {names}; keep one")
        return found[0] if found else None

    def peer(self) -> "tuple[Source, Conversion] | None":

        found = ((s, convert_peer(s.text, short_path(s.path))) for s in self._read(PEER_FILES))
        return next(((source, conversion) for source, conversion in found if conversion), None)

    def _converted(self, source: Source) -> Source | None:

        name = short_path(source.path)
        conversion = convert_peer(source.text, name)
        if conversion is None:
            return None
        unused = ", ".join(dict.fromkeys(conversion.unused))
        remarks = [*conversion.remarks, *([f"these have no effect: {unused}"] if unused else [])]
        self._progress.note("; ".join([f"using {name}", *remarks]))
        converted = source.path.with_name(f"{source.path.name} (converted)")
        return Source(as_yaml(conversion.config), converted, source.root)

    def _read(self, names: Sequence[str]) -> Iterator[Source]:
        for name in names:
            path = self._root / name
            if self._committed:
                if (data := self._committed(name)) is not None:
                    yield Source(clean_text(data, name), path, self._root)
                continue
            beside = sorted(path.parent.iterdir()) if path.parent.is_dir() else []
            for found in (other for other in beside if other.name.lower() == path.name):
                if not is_inside(found, self._root):
                    raise UsageError(f"{found} links out of the repository; pass it with --config")
                yield Source(read_text(found), found, self._root)
