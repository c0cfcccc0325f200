"""Loading a config file and the presets under it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from relnotes.errors import UsageError, suggest
from relnotes.files import read_text, short_path
from relnotes.messages import Location, Message
from relnotes.resources import PRESETS
from relnotes.settings.checks import check_settings
from relnotes.settings.inherit import TITLE_GRAMMAR, build, extend
from relnotes.settings.schema import FORMAT_VERSION, Settings
from relnotes.text import normalize
from relnotes.yamlfile.decode import Decoder, Fields
from relnotes.yamlfile.nodes import read_yaml
from relnotes.yamlfile.scalars import wrong_value

CONFIG_NAMES = (".relnotes.yml", ".relnotes.yaml")
_NO_PRESET = "none"
_CONVENTIONS = ("merges", "backports", "reverts", "review_ids", "tags")
_LONGEST_CHAIN = 10


@dataclass(frozen=True)
class Source:
    """A config file's text. The files that it names must be inside `root`."""

    text: str
    path: Path
    root: Path
    converted_from: str | None = None
    """The other tool's file that the text was made from."""


def preset_names() -> list[str]:
    """Return the names of the built-in presets, sorted."""
    return sorted(path.stem for path in PRESETS.glob("*.yml"))


def load_settings(source: Source | None = None, preset: str | None = None) -> Settings:
    """Load a config file's settings. `preset` takes the place of what the file extends."""
    if source is None:
        fields = _load_preset(preset or Settings.extends)
    else:
        fields = _load(source, preset, depth=0)
    settings = build(fields, Settings)
    check_settings(fields, settings)
    return settings


def _load(source: Source, preset: str | None, depth: int) -> Fields:
    decoder = Decoder(source.path.parent, source.root)
    fields = decoder.fields(read_yaml(source.text, short_path(source.path)), Settings)
    if fields.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise fields.error(
            Message(
                "this relnotes reads config version {ours}, not {theirs}",
                hint="upgrade relnotes",
                ours=FORMAT_VERSION,
                theirs=fields["version"],
            ),
            "version",
        )
    if depth > _LONGEST_CHAIN:
        raise fields.error(
            Message("these files extend each other in a circle", hint="break it"), "extends"
        )
    if preset:
        return extend(_load_preset(preset), fields)
    parent = fields.get("extends", Settings.extends)
    if not parent.endswith((".yml", ".yaml")):
        return extend(_load_preset(parent, fields.places.get("extends")), fields)
    try:
        path = decoder.path(parent)
    except ValueError as error:
        raise fields.error(wrong_value("extends", error), "extends") from None
    return extend(_load(Source(read_text(path), path, source.root), None, depth + 1), fields)


def _load_preset(name: str, where: Location | None = None) -> Fields:
    if normalize(name) == _NO_PRESET:
        return _conventions()
    known = {normalize(preset): preset for preset in preset_names()}
    if normalize(name) not in known:
        hint = suggest(name, known.values())
        raise UsageError(Message("there is no preset '{name}'", hint=hint, at=where, name=name))
    path = PRESETS / f"{known[normalize(name)]}.yml"
    fields = _decode_preset(path, short_path(path))
    if fields["extends"] == _NO_PRESET:
        return extend(Fields(), fields)
    return extend(_load_preset(fields["extends"]), fields)


def _conventions() -> Fields:
    """Return what even `extends: none` inherits: how the tools word their messages."""
    base = _load_preset("base")
    fields = Fields(base.where)
    fields.update({name: base[name] for name in _CONVENTIONS})
    fields["titles"] = Fields(base.where)
    fields["titles"].update({name: base["titles"][name] for name in TITLE_GRAMMAR})
    return fields


@cache
def _decode_preset(path: Path, shown: str) -> Fields:
    """Each is decoded once: `init` tries them all, and they all extend the same one."""
    root = read_yaml(read_text(path), shown, is_ours=True)
    return Decoder(PRESETS, PRESETS, is_ours=True).fields(root, Settings)
