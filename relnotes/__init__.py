"""True, bilingual release notes from git history."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relnotes.api import generate, render
    from relnotes.errors import RelnotesError, UsageError
    from relnotes.model import Entry, Label, LeftOut, Release, Section

__version__ = "0.1.0"
__all__ = [
    "Entry",
    "Label",
    "LeftOut",
    "Release",
    "RelnotesError",
    "Section",
    "UsageError",
    "generate",
    "render",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `relnotes --help` pays for none of it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    homes = (import_module(f"relnotes.{module}") for module in ("errors", "model", "api"))
    return next(getattr(home, name) for home in homes if hasattr(home, name))
