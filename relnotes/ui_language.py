"""The language that the commands speak. The notes, the JSON and the API never depend on it."""

import io
import re
from collections.abc import Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from relnotes.errors import UsageError
from relnotes.messages import ENGLISH, Message, translate_value
from relnotes.resources import CATALOGS

VARIABLE = "RELNOTES_LANG"
MESSAGES = CATALOGS / "messages"

_SOURCE = "en"
_LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")

# A comment in a YAML template: one sentence or more, on one line.
COMMENT = re.compile(r"(?<=# )\S+ .*")

_chosen = _SOURCE


def choose_language(environ: Mapping[str, str], *, is_terminal: bool) -> None:
    """Set this process's language. Only a terminal follows the locale, so that logs stay as is."""
    global _chosen
    _chosen = _SOURCE
    asked = environ.get(VARIABLE, "").strip()
    if asked and not _is_known(_language_of(asked)):
        raise UsageError(
            Message(
                "{variable} cannot be '{value}'",
                hint="use zh or en",
                variable=VARIABLE,
                value=asked,
            )
        )
    if not asked and is_terminal:
        asked = next(filter(None, map(environ.get, _LOCALE_VARIABLES)), "")
    if _is_known(_language_of(asked)):
        _chosen = _language_of(asked)


def language() -> str:
    return _chosen


def catalog() -> NullTranslations:
    return _catalog_of(_chosen)


def localized(message: object) -> str:
    """Return a message in the chosen language. Any other value is printed as it is."""
    return str(translate_value(message, catalog()))


def with_localized_comments(template: str) -> str:
    return COMMENT.sub(lambda comment: catalog().gettext(comment[0]), template)


def _language_of(locale: str) -> str:
    """`zh_CN.UTF-8` and `ZH-cn` give `zh`."""
    return re.split(r"[^a-z]", locale.lower(), maxsplit=1)[0]


def _is_known(code: str) -> bool:
    return code == _SOURCE or (bool(code) and (MESSAGES / f"{code}.po").is_file())


@cache
def _catalog_of(code: str) -> NullTranslations:
    if code == _SOURCE:
        return ENGLISH
    ours = _compiled(MESSAGES / f"{code}.po")
    ours.add_fallback(_compiled(MESSAGES / "click" / f"{code}.po"))
    return ours


def _compiled(path: Path) -> GNUTranslations:
    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
