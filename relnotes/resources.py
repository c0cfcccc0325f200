"""Where the built-in templates, catalogs and presets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds them inside the package; a checkout holds them beside it.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TEMPLATES = _DATA / "templates"
CATALOGS = TEMPLATES / "locale"
PRESETS = _DATA / "config"


def template_path(typed: Path, folder: Path = Path()) -> Path:
    """The user's file, else the built-in template of that name."""
    built_in = TEMPLATES / typed.name
    is_ours = str(typed) == typed.name and not (folder / typed).exists() and built_in.is_file()
    return built_in if is_ours else folder / typed
