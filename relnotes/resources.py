"""Where the built-in templates, catalogs and presets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds them inside the package; a checkout holds them beside it.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

TEMPLATES = _DATA / "templates"
CATALOGS = TEMPLATES / "locale"
PRESETS = _DATA / "config"


def template_path(given: Path, folder: Path = Path()) -> Path:
    """Return the user's file in `folder`, else the built-in template of that name."""
    own = folder / given
    built_in = TEMPLATES / given.name
    is_bare_name = str(given) == given.name
    if is_bare_name and not own.exists() and built_in.is_file():
        return built_in
    return own
