"""Single values of the config, as people type them. A wrong one raises ValueError with its cure."""

import re
import unicodedata
import warnings
import zoneinfo
from collections.abc import Callable
from datetime import tzinfo

from babel.localedata import exists

from relnotes.errors import closest, suggest
from relnotes.settings.schema import ForgeName, Name, Reference, Regex, RepoPath
from relnotes.text import normalize

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:_[a-z0-9]{2,4}){0,2}")
_COUNTRY_FOR_LANGUAGE = {"cn": "zh", "jp": "ja", "us": "en"}
_WORD_IN_BRACKETS = re.compile(r"(?<!\\)\[([^\W\d_][^\W\d]+(?: [^\W\d]+)*)\]")


def language(text: str) -> str:
    code = text.lower().replace("-", "_")
    base = code.partition("_")[0]
    if _LANGUAGE.fullmatch(code) and (base in ("zh", "en") or _is_locale(base)):
        return code
    likely = _COUNTRY_FOR_LANGUAGE.get(base)
    hint = (
        f"did you mean '{likely}'?" if likely else "put text that holds a comma or ': ' in quotes"
    )
    raise ValueError(f"'{text}' is no language code such as 'zh' or 'en'; {hint}")


def _is_locale(code: str) -> bool:

    return exists(code)


def date_pattern(text: str) -> str:
    """In CLDR, `YYYY` is the week's year, `DD` the day of the year and `mm` the minute."""
    letters = re.sub(r"'[^']*'", "", text)
    if text not in ("short", "medium", "long", "full") and re.search(
        r"[^\WyMLdEecGQqw\d_]|%", letters, re.A
    ):
        raise ValueError(f"'{text}' is no CLDR pattern for a date; write one like yyyy-MM-dd")
    return text


def reference(text: str) -> str:
    """`#12`, `!12` and a PR's address give `12`."""
    plain = unicodedata.normalize("NFKC", text).strip().lower()
    found = re.fullmatch(
        r"(?:[#!]|pr ?#?|https?://\S*/)?(\d{1,18}|[0-9a-f]{7,64})/?", plain, re.ASCII
    )
    if not found:
        raise ValueError(f"'{text}' is no PR's number and no commit's id; write one like 1234")
    return found[1]


def _forge(text: str) -> str:
    """`gitlab`, or `gitlab https://host/sub-path`."""
    word, *address = text.split()
    if address and not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[\w./-]*)?", " ".join(address)):
        raise ValueError("write it as 'gitlab', or as 'gitlab https://HOST/SUB-PATH'")
    kind = choice(word, ("github", "gitlab", "gitea", "forgejo", "gitee"))
    return " ".join([kind, *address]).rstrip("/")


def repo_path(text: str) -> str:
    path = text.replace("\\", "/").removeprefix("./").strip("/")
    if not path.isprintable() or {"", ".", ".."} & set(path.split("/")):
        raise ValueError(f"'{text}' is no path in the repository; write one like src/core")
    return path


def choice(text: str, choices: tuple[str, ...]) -> str:
    if normalize(text) in choices:
        return normalize(text)
    if "off" in choices and _BOOLEANS.get(normalize(text)) is False:
        return "off"
    raise ValueError(f"cannot be '{text}'; {suggest(text, choices)}")


def _boolean(text: str) -> bool:
    if normalize(text) not in _BOOLEANS:
        raise ValueError(f"cannot be '{text}'; use true or false")
    return _BOOLEANS[normalize(text)]


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"cannot be '{text}'; use a whole number")
    return int(text)


def _share(text: str) -> float:
    typed = unicodedata.normalize("NFKC", text).replace(",", ".")
    match = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+) ?(%?)", typed)
    share = float(match[1]) / (100 if match[2] else 1) if match else -1
    if not 0 <= share <= 1:
        raise ValueError(f"cannot be '{text}'; use a number from 0 to 1, or a percentage")
    return share


def _regex(text: str) -> Regex:
    if (word := _WORD_IN_BRACKETS.match(text.removeprefix("^"))) and len(set(word[1].lower())) > 1:
        raise ValueError(
            f"'{word[0]}' matches any one of those letters; write '\\[{word[1]}\\]' for the "
            "brackets themselves, or (a|b) for a choice"
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            return re.compile(text, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(
            f"'{text}' is not a regular expression ({error}); put \\ before a literal ( [ * + or ?"
        ) from None


def zone(text: str) -> tzinfo:

    try:
        return zoneinfo.ZoneInfo(text)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        likely = closest(text, sorted(zoneinfo.available_timezones()))
    if likely and normalize(likely) == normalize(text):
        return zoneinfo.ZoneInfo(likely)
    # `UTC+8` is close to `Etc/GMT+8`, which is eight hours the other way.
    is_offset = re.search(r"[+-]\d", text)
    hint = f"did you mean '{likely}'?" if likely and not is_offset else "use one like Asia/Shanghai"
    raise ValueError(f"unknown time zone '{text}'; {hint}")


READERS: dict[object, Callable[[str], object]] = {
    str: str,
    Name: str,
    ForgeName: _forge,
    Reference: reference,
    RepoPath: repo_path,
    bool: _boolean,
    int: _whole_number,
    float: _share,
    Regex: _regex,
    tzinfo: zone,
}
