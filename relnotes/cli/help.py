"""The help and Click's own words, in the language that the commands speak."""

import inspect
from collections.abc import Iterable
from copy import copy
from typing import Any, TypeVar

import click
from click import core, decorators, exceptions, formatting, parser, types

from relnotes.cli.columns import wrap
from relnotes.ui_language import catalog

C = TypeVar("C", bound=click.Command)

_KEEP_LINES = "\b"  # Click's mark for a paragraph that is not wrapped.
_WIDEST_TERM = 30


def translate_click() -> None:
    """Hand Click our catalog. Python's own gettext would follow the locale in a pipe too."""
    for module in (core, decorators, exceptions, formatting, parser, types):
        vars(module).update(_=catalog().gettext, ngettext=catalog().ngettext)


def with_translated_help(command: C) -> C:
    """Return a copy of the command whose help is in the chosen language."""
    translated = copy(command)
    translated.context_class = _Context
    translated.help = _translated(command.help)
    translated.epilog = _translated(command.epilog)
    translated.params = list(map(copy, command.params))
    for option in translated.params:
        if isinstance(option, click.Option):
            option.help = _translated(option.help)
    return translated


def _translated(text: str | None) -> str | None:
    return catalog().gettext(inspect.cleandoc(text)) if text else text


class _Formatter(click.HelpFormatter):
    """Click wraps only at spaces, and counts characters, so it is given finished lines."""

    def write_heading(self, heading: str) -> None:
        self.write(f"{heading}{catalog().gettext(':')}\n")

    def write_text(self, text: str) -> None:
        width = self.width - self.current_indent
        super().write_text("\n\n".join(_wrapped(part, width) for part in text.split("\n\n")))

    def write_dl(self, rows: Iterable[tuple[str, str]], *_: Any, **__: Any) -> None:
        rows = list(rows)
        widest = min(max(len(term) for term, _ in rows), _WIDEST_TERM)
        width = self.width - self.current_indent - widest - self.indent_increment
        super().write_dl([(term, _wrapped(text, width)) for term, text in rows], _WIDEST_TERM)


class _Context(click.Context):
    formatter_class = _Formatter


def _wrapped(paragraph: str, width: int) -> str:
    if paragraph.startswith(_KEEP_LINES) or not paragraph:
        return paragraph
    return "\n".join([_KEEP_LINES, *wrap(paragraph, width)])
