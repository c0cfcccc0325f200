"""True, bilingual release notes from git history."""

from importlib import import_module
from typing import TYPE_CHECKING

from relnotes.errors import RelnotesError, UsageError
from relnotes.model import (
    Bullet,
    Contributor,
    Entry,
    Label,
    LeftOut,
    Release,
    Section,
    Step,
    Style,
    WrittenBullet,
    WrittenNotes,
)
from relnotes.options import Options, StyleOptions

if TYPE_CHECKING:
    from relnotes.api import generate, render

__version__ = "0.1.0"
__all__ = [
    "Bullet",
    "Contributor",
    "Entry",
    "Label",
    "LeftOut",
    "Options",
    "Release",
    "RelnotesError",
    "Section",
    "Step",
    "Style",
    "StyleOptions",
    "UsageError",
    "WrittenBullet",
    "WrittenNotes",
    "generate",
    "render",
]


def __getattr__(name: str) -> object:
    # The command imports this package before it can catch Ctrl-C, so the rest loads on first use.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("relnotes.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
