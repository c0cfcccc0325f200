"""Loading a config file and the presets under it."""

from pathlib import Path
from typing import NamedTuple

from relnotes.errors import UsageError, suggest
from relnotes.files import read_text, short_path
from relnotes.resources import PRESETS
from relnotes.settings.checks import check_settings
from relnotes.settings.inherit import build, extend
from relnotes.settings.schema import FORMAT_VERSION, Settings
from relnotes.text import normalize
from relnotes.yamlfile.decode import Decoder, Fields
from relnotes.yamlfile.nodes import Node, read_yaml

CONFIG_NAMES = (".relnotes.yml", ".relnotes.yaml")
_NO_PRESET = "none"
_LONGEST_CHAIN = 10


class Source(NamedTuple):
    """A config file's text. The files that it names must be inside `root`."""

    text: str
    path: Path
    root: Path


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.yml"))


def load_settings(source: Source | None = None, preset: str | None = None) -> Settings:
    """The settings of a config file. `preset` takes the place of what the file extends."""
    if source is None:
        fields = _load_preset(preset or Settings.extends, depth=0)
    else:
        fields = _load(source, preset, depth=0)
    settings = build(fields, Settings)
    check_settings(fields, settings)
    return settings


def _load(source: Source, preset: str | None, depth: int) -> Fields:
    decoder = Decoder(source.path.parent, source.root)
    fields = decoder.fields(_read(source), Settings)
    if fields.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise fields.error(
            f"this relnotes reads config version {FORMAT_VERSION}, not {fields['version']}; "
            "upgrade relnotes",
            "version",
        )
    if depth > _LONGEST_CHAIN:
        raise fields.error("these files extend each other in a circle; break it", "extends")
    if preset:
        return extend(_load_preset(preset, depth), fields)
    parent = fields.get("extends", Settings.extends)
    if not parent.endswith((".yml", ".yaml")):
        return extend(_load_preset(parent, depth, fields.places.get("extends")), fields)
    try:
        path = decoder.path(parent)
    except ValueError as error:
        raise fields.error(f"extends: {error}", "extends") from None
    return extend(_load(Source(read_text(path), path, source.root), None, depth + 1), fields)


def _read(source: Source) -> Node:
    return read_yaml(source.text, short_path(source.path), is_ours=source.root == PRESETS)


def _load_preset(name: str, depth: int, where: str | None = None) -> Fields:
    if normalize(name) == _NO_PRESET:
        return Fields()
    known = {normalize(preset): preset for preset in preset_names()}
    if normalize(name) not in known:
        problem = f"there is no preset '{name}'; {suggest(name, known.values())}"
        raise UsageError(f"{where}: {problem}" if where else problem)
    path = PRESETS / f"{known[normalize(name)]}.yml"
    return _load(Source(read_text(path), path, PRESETS), None, depth)
