"""Single values, as people write them. A wrong one raises InvalidValueError."""

import re
import unicodedata
import warnings
import zoneinfo
from collections.abc import Callable
from datetime import tzinfo

from babel.localedata import exists

from relnotes.errors import closest, suggest
from relnotes.messages import Message, verbatim
from relnotes.regex import Regex
from relnotes.text import normalize
from relnotes.yamlfile.keys import ForgeName, Name, Reference, RepoPath

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:_[a-z0-9]{2,4}){0,2}")
_COUNTRY_FOR_LANGUAGE = {"cn": "zh", "jp": "ja", "us": "en"}
_WORD_IN_BRACKETS = re.compile(r"(?<!\\)\[([^\W\d_][^\W\d]+(?: [^\W\d]+)*)\]")


class InvalidValueError(ValueError):
    """A value cannot be read. The caller knows its key and its place, and adds them."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message


def wrong_value(key: str, error: ValueError) -> Message:
    """Say what is wrong with a key's value. Python has objections too, as to a null in a path."""
    problem = error.message if isinstance(error, InvalidValueError) else verbatim(error)
    return Message("{key}: {problem}", key=key, problem=problem)


def language(text: str) -> str:
    """Read a language code: `zh-CN` gives `zh_cn`."""
    code = text.lower().replace("-", "_")
    base = code.partition("_")[0]
    if _LANGUAGE.fullmatch(code) and (base in ("zh", "en") or exists(base)):
        return code
    hint = Message("put text that holds a comma or ': ' in quotes")
    if base in _COUNTRY_FOR_LANGUAGE:
        hint = Message("did you mean '{likely}'?", likely=_COUNTRY_FOR_LANGUAGE[base])
    raise InvalidValueError(
        Message("'{text}' is no language code such as 'zh' or 'en'", hint=hint, text=text)
    )


def date_pattern(text: str) -> str:
    """Check a date's pattern. In CLDR, `YYYY` is the week's year and `mm` the minute."""
    if text in ("short", "medium", "long", "full"):
        return text
    letters = re.sub(r"'[^']*'", "", text)
    if re.search(r"[^\WyMLdEecGQqw\d_]|%", letters, re.A):
        raise InvalidValueError(
            Message(
                "'{text}' is no CLDR pattern for a date",
                hint="write one like yyyy-MM-dd",
                text=text,
            )
        )
    return text


def reference(text: str) -> str:
    """Read a PR's number or a commit's id: `#12`, `!12` and a PR's address give `12`."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    found = re.fullmatch(
        r"(?:[#!]|pr ?#?|https?://\S*/)?(\d{1,18}|[0-9a-f]{7,64})/?", plain, re.ASCII
    )
    if not found:
        raise InvalidValueError(
            Message(
                "'{text}' is no PR's number and no commit's id",
                hint="write one like 1234",
                text=text,
            )
        )
    return found[1]


def _forge(text: str) -> str:
    """`gitlab`, or `gitlab https://host/sub-path`."""
    word, *address = text.split()
    if address and not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[\w./-]*)?", " ".join(address)):
        raise InvalidValueError(
            Message("write it as 'gitlab', or as 'gitlab https://HOST/SUB-PATH'")
        )
    kind = choice(word, ("github", "gitlab", "gitea", "forgejo", "gitee", "azure", "bitbucket"))
    return " ".join([kind, *address]).rstrip("/")


def repo_path(text: str) -> str:
    """Read a path from the repository's top."""
    path = text.replace("\\", "/").removeprefix("./").strip("/")
    if not path.isprintable() or {"", ".", ".."} & set(path.split("/")):
        raise InvalidValueError(
            Message(
                "'{text}' is no path in the repository", hint="write one like src/core", text=text
            )
        )
    return path


def choice(text: str, choices: tuple[str, ...]) -> str:
    """Return the choice that the text spells, in any case."""
    if normalize(text) in choices:
        return normalize(text)
    if "off" in choices and _BOOLEANS.get(normalize(text)) is False:
        return "off"
    raise InvalidValueError(Message("cannot be '{text}'", hint=suggest(text, choices), text=text))


def _boolean(text: str) -> bool:
    if normalize(text) not in _BOOLEANS:
        raise InvalidValueError(Message("cannot be '{text}'", hint="use true or false", text=text))
    return _BOOLEANS[normalize(text)]


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise InvalidValueError(Message("cannot be '{text}'", hint="use a whole number", text=text))
    return int(text)


def _share(text: str) -> float:
    plain = unicodedata.normalize("NFKC", text).replace(",", ".")
    match = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+) ?(%?)", plain)
    if match:
        share = float(match[1])
        if match[2]:
            share /= 100
        if share <= 1:
            return share
    raise InvalidValueError(
        Message("cannot be '{text}'", hint="use a number from 0 to 1, or a percentage", text=text)
    )


def read_regex(text: str) -> Regex:
    """Compile a pattern, or say what is wrong with it."""
    word = _WORD_IN_BRACKETS.match(text.removeprefix("^"))
    if word and len(set(word[1].lower())) > 1:
        raise InvalidValueError(
            Message(
                "'[{word}]' matches any one of those letters",
                hint="write '\\[{word}\\]' for the brackets themselves, or (a|b) for a choice",
                word=word[1],
            )
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            return Regex.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidValueError(
            Message(
                "'{text}' is not a regular expression ({error})",
                hint="put \\ before a literal ( [ * + or ?",
                text=text,
                error=error,
            )
        ) from None


def zone(text: str) -> tzinfo:
    """Read a time zone's name, in any case."""

    try:
        return zoneinfo.ZoneInfo(text)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        likely = closest(text, sorted(zoneinfo.available_timezones()))
    if likely and normalize(likely) == normalize(text):
        return zoneinfo.ZoneInfo(likely)
    # `UTC+8` is close to `Etc/GMT+8`, which is eight hours the other way.
    is_offset = re.search(r"[+-]\d", text)
    hint = Message("use one like Asia/Shanghai")
    if likely and not is_offset:
        hint = Message("did you mean '{likely}'?", likely=likely)
    raise InvalidValueError(Message("unknown time zone '{text}'", hint=hint, text=text))


READERS: dict[object, Callable[[str], object]] = {
    str: str,
    Name: str,
    ForgeName: _forge,
    Reference: reference,
    RepoPath: repo_path,
    bool: _boolean,
    int: _whole_number,
    float: _share,
    Regex: read_regex,
    tzinfo: zone,
}
