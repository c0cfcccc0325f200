"""The languages of the notes: their catalogs, plurals and dates, through Babel."""

import datetime
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.numbers import format_decimal

from relnotes.errors import UsageError, suggest
from relnotes.files import read_text
from relnotes.model import ANY_LANGUAGE
from relnotes.po import parse_po
from relnotes.resources import CATALOGS
from relnotes.yamlfile.scalars import date_pattern

_SOURCE_LANGUAGE = "en"
_COUNT = "%(count)s"
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Language:
    def __init__(self, typed: str, own_catalogs: Path | None) -> None:
        folders = [*([own_catalogs] if own_catalogs else []), CATALOGS]
        files = [path for folder in folders for path in sorted(folder.glob("*.po"))]
        available = sorted({_SOURCE_LANGUAGE, *(path.stem for path in files)})
        self._locale = parse_locale(typed, available)
        self.code = str(self._locale)
        self._names = _names(self._locale)
        catalogs = [
            _read_catalog(read_text(path), path, self._locale)
            for name in self._names
            for path in files
            if _key(path.stem) == name
        ]
        if not catalogs and self._locale.language != _SOURCE_LANGUAGE:
            raise UsageError(
                f"there is no catalog for the language '{typed}'; use one of "
                f"{', '.join(available)}, or add .relnotes/locale/{self.code}.po"
            )
        self._messages = NullTranslations()
        for compiled in catalogs:
            self._messages.add_fallback(GNUTranslations(io.BytesIO(compiled)))

    @property
    def name(self) -> str:
        return self._locale.get_language_name() or self.code

    def gettext(self, message: str) -> str:
        return self._messages.gettext(message)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        """The form for `count`, with `%(count)s` filled in."""
        message = self._messages.ngettext(singular, plural, count)
        return message.replace(_COUNT, self._number(count))

    def _number(self, count: int) -> str:

        return format_decimal(count, locale=self._locale)

    def find(self, texts: Mapping[str, str]) -> str | None:
        """This language's text, or the one for every language."""
        own = (text for name in self._names for key, text in texts.items() if _serves(key, name))
        return next(own, texts.get(ANY_LANGUAGE))

    def pick(self, texts: Mapping[str, str]) -> str:
        return self.find(texts) or texts.get(_SOURCE_LANGUAGE) or next(iter(texts.values()))

    def date(self, day: datetime.date, formats: Mapping[str, str]) -> str:
        pattern = self.find(formats) or "long"
        try:
            return format_date(day, date_pattern(pattern), locale=self._locale)
        except (AttributeError, KeyError, ValueError):
            raise UsageError(
                f"'{pattern}' is no CLDR pattern for a date; use one like yyyy-MM-dd"
            ) from None


class Languages:
    """Says each thing in every language of one document: `系统组件 / System components`."""

    def __init__(self, languages: Sequence[Language], date_format: Mapping[str, str]) -> None:
        self.languages = languages
        self._date_format = date_format

    def split(self) -> list["Languages"]:
        return [Languages([language], self._date_format) for language in self.languages]

    def gettext(self, message: str) -> str:
        return self._pair(lambda language: language.gettext(message))

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        return self._pair(lambda language: language.ngettext(singular, plural, count))

    def format(self, message: str, **values: str) -> str:
        """A message with its `%(name)s` filled in."""

        def fill(language: Language) -> str:
            return _PLACEHOLDER.sub(lambda m: values.get(m[1], m[0]), language.gettext(message))

        return self._pair(fill)

    def translated(self, texts: Mapping[str, str]) -> str:
        return self._pair(lambda language: language.pick(texts))

    def date(self, day: datetime.date, pattern: str | None = None) -> str:
        formats = {ANY_LANGUAGE: pattern} if pattern else self._date_format
        return self._pair(lambda language: language.date(day, formats))

    def _pair(self, say: Callable[[Language], str]) -> str:
        return " / ".join(dict.fromkeys(map(say, self.languages)))


def load_languages(codes: Iterable[str], own_catalogs: Path | None) -> list[Language]:
    languages = {(language := Language(code, own_catalogs)).code: language for code in codes}
    if not languages:
        raise UsageError("no language is given; use zh, en or zh,en")
    return list(languages.values())


def file_code(typed: str) -> str:
    """The language as a file's name has it: `zh` for `zh-CN`, but `zh_tw` for `zh-TW`."""
    locale = parse_locale(typed, ["zh", "en"])
    return locale.language if locale.language in _names(locale) else _key(typed)


def parse_locale(typed: str, available: list[str]) -> Locale:
    try:
        return Locale.parse(_key(typed))
    except (ValueError, UnknownLocaleError):
        raise UsageError(f"'{typed}' is not a language; {suggest(typed, available)}") from None


def _key(code: str) -> str:
    return unicodedata.normalize("NFKC", code).strip().lower().replace("-", "_")


def _names(locale: Locale) -> list[str]:
    """What a text for this locale may be filed under, best first.

    The bare language serves only its usual script, so `zh` does not stand in for `zh-TW`.
    """
    language, script, territory = locale.language, locale.script, locale.territory
    names = [str(locale), f"{language}_{territory}", f"{language}_{script}"]
    if script is None or script in get_global("likely_subtags").get(language, ""):
        names.append(language)
    return list(dict.fromkeys(_key(name) for name in names if not name.endswith("_None")))


def _serves(key: str, name: str) -> bool:
    """Whether a text filed under `key` will do for `name`: `zh_cn` does for `zh`."""
    if key == name or not key.startswith(f"{name}_"):
        return key == name
    try:
        return name in _names(Locale.parse(key))
    except (ValueError, UnknownLocaleError):
        return False


@lru_cache
def _read_catalog(text: str, path: Path, locale: Locale) -> bytes:
    """Compiled in memory, so that no binary file has to be kept up to date."""
    if path.parent == CATALOGS:  # The locale tells what our header does, which is slow to parse.
        text = text.partition("\n\n")[2]
    compiled = io.BytesIO()
    try:
        write_mo(compiled, parse_po(text, path, locale))
        GNUTranslations(io.BytesIO(compiled.getvalue()))  # It checks the plural forms.
        return compiled.getvalue()
    except (ValueError, IndexError) as error:
        raise UsageError(f"{path}: not a PO catalog ({error}); check its header") from None
