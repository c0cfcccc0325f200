"""Where the built-in templates, catalogs and presets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds them inside the package; a checkout holds them beside it.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TEMPLATES = _DATA / "templates"
CATALOGS = TEMPLATES / "locale"
PRESETS = _DATA / "config"
