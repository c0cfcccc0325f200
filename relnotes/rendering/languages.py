"""The languages of the notes: their catalogs, plurals and dates, through Babel."""

import datetime
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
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
from relnotes.messages import Location, Message, joined
from relnotes.model import ANY_LANGUAGE
from relnotes.po import parse_po
from relnotes.resources import CATALOGS
from relnotes.yamlfile.scalars import date_pattern

_SOURCE_LANGUAGE = "en"
_COUNT = "%(count)s"
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Language:
    """One language of the notes. The project's own catalogs come before the built-in ones."""

    def __init__(self, raw_code: str, own_catalogs: Path | None) -> None:
        files = sorted(own_catalogs.glob("*.po")) if own_catalogs else []
        files += sorted(CATALOGS.glob("*.po"))
        available = sorted({_SOURCE_LANGUAGE, *(path.stem for path in files)})
        self._locale = parse_locale(raw_code, available)
        self.code = str(self._locale)
        self._names = _names(self._locale)
        catalogs = []
        for name in self._names:
            for path in files:
                if _key(path.stem) == name:
                    catalogs.append(_compile_catalog(read_text(path), path, self._locale))
        if not catalogs and self._locale.language != _SOURCE_LANGUAGE:
            raise UsageError(
                Message(
                    "there is no catalog for the language '{language}'",
                    hint="use one of {available}, or add .relnotes/locale/{code}.po",
                    language=raw_code,
                    available=joined(available),
                    code=self.code,
                )
            )
        self._messages = NullTranslations()
        for compiled in catalogs:
            self._messages.add_fallback(GNUTranslations(io.BytesIO(compiled)))

    @property
    def name(self) -> str:
        """The language's name for itself."""
        return self._locale.get_language_name() or self.code

    def gettext(self, message: str) -> str:
        """Translate a message through the catalogs."""
        return self._messages.gettext(message)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        """Translate the singular or plural for `count`, and fill in `%(count)s`."""
        message = self._messages.ngettext(singular, plural, count)
        return message.replace(_COUNT, format_decimal(count, locale=self._locale))

    def format(self, message: str, **values: str) -> str:
        """Translate a message, and fill in each `%(name)s` that has a value."""
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), self.gettext(message))

    def find(self, texts: Mapping[str, str]) -> str | None:
        """Return this language's text, or the one for every language."""
        for name in self._names:
            for key, text in texts.items():
                if _serves(key, name):
                    return text
        return texts.get(ANY_LANGUAGE)

    def pick(self, texts: Mapping[str, str]) -> str:
        """Return this language's text, else the English one, else the first."""
        return self.find(texts) or texts.get(_SOURCE_LANGUAGE) or next(iter(texts.values()))

    def date(self, day: datetime.date, formats: Mapping[str, str]) -> str:
        """Format a date with this language's pattern."""
        pattern = self.find(formats) or "long"
        try:
            return format_date(day, date_pattern(pattern), locale=self._locale)
        except (AttributeError, KeyError, ValueError):
            raise UsageError(
                Message(
                    "'{pattern}' is no CLDR pattern for a date",
                    hint="use one like yyyy-MM-dd",
                    pattern=pattern,
                )
            ) from None


class Languages:
    """The languages of one document. A text comes in each: `系统组件 / System components`."""

    def __init__(self, languages: Sequence[Language], date_format: Mapping[str, str]) -> None:
        self.languages = languages
        self._date_format = date_format

    def split(self) -> list["Languages"]:
        """Return each language alone, for a document of its own."""
        return [Languages([language], self._date_format) for language in self.languages]

    def gettext(self, message: str) -> str:
        """Translate a message."""
        return _pair(language.gettext(message) for language in self.languages)

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        """Translate the singular or plural for `count`, and fill in `%(count)s`."""
        return _pair(language.ngettext(singular, plural, count) for language in self.languages)

    def format(self, message: str, **values: str) -> str:
        """Translate a message, and fill in its `%(name)s`."""
        return _pair(language.format(message, **values) for language in self.languages)

    def translated(self, texts: Mapping[str, str]) -> str:
        """Pick each language's text."""
        return _pair(language.pick(texts) for language in self.languages)

    def date(self, day: datetime.date, pattern: str | None = None) -> str:
        """Format a date with the pattern given, else with the style's."""
        formats = {ANY_LANGUAGE: pattern} if pattern else self._date_format
        return _pair(language.date(day, formats) for language in self.languages)


def load_languages(codes: Iterable[str], own_catalogs: Path | None) -> list[Language]:
    """Read the catalogs of these languages. Two spellings of one language count once."""
    languages = {}
    for code in codes:
        language = Language(code, own_catalogs)
        languages[language.code] = language
    if not languages:
        raise UsageError(Message("no language is given", hint="use zh, en or zh,en"))
    return list(languages.values())


def file_code(raw_code: str) -> str:
    """Return the language as a file's name has it: `zh` for `zh-CN`, but `zh_tw` for `zh-TW`."""
    locale = parse_locale(raw_code, ["zh", "en"])
    return locale.language if locale.language in _names(locale) else _key(raw_code)


def parse_locale(raw_code: str, available: list[str]) -> Locale:
    """Read a language code. The error for a wrong one suggests from `available`."""
    try:
        return Locale.parse(_key(raw_code))
    except (ValueError, UnknownLocaleError):
        hint = suggest(raw_code, available)
        raise UsageError(Message("'{code}' is not a language", hint=hint, code=raw_code)) from None


def _pair(texts: Iterable[str]) -> str:
    return " / ".join(dict.fromkeys(texts))


def _key(code: str) -> str:
    return unicodedata.normalize("NFKC", code).strip().lower().replace("-", "_")


def _names(locale: Locale) -> list[str]:
    """What a text for this locale may be filed under, best first.

    The bare language serves only its usual script, so `zh` does not stand in for `zh-TW`.
    """
    language = locale.language
    script = locale.script
    names = [str(locale), f"{language}_{locale.territory}", f"{language}_{script}"]
    if script is None or script in get_global("likely_subtags").get(language, ""):
        names.append(language)
    return list(dict.fromkeys(_key(name) for name in names if not name.endswith("_None")))


def _serves(key: str, name: str) -> bool:
    """Whether a text filed under `key` will do for `name`: `zh_cn` does for `zh`."""
    if key == name:
        return True
    if not key.startswith(f"{name}_"):
        return False
    try:
        return name in _names(Locale.parse(key))
    except (ValueError, UnknownLocaleError):
        return False


@lru_cache
def _compile_catalog(text: str, path: Path, locale: Locale) -> bytes:
    """Compiled in memory, so that no binary file has to be kept up to date."""
    compiled = io.BytesIO()
    try:
        write_mo(compiled, parse_po(text, path, locale))
        GNUTranslations(io.BytesIO(compiled.getvalue()))  # It checks the plural forms.
        return compiled.getvalue()
    except (ValueError, IndexError) as error:
        raise UsageError(
            Message(
                "not a PO catalog ({error})",
                hint="check its header",
                at=Location(str(path)),
                error=str(error),
            )
        ) from None
