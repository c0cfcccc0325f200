"""Small helpers for text that people typed."""

import re
import unicodedata
from functools import lru_cache

HAN = "\u3400-\u9fff"  # The Chinese characters, as a range for a pattern.
HAN_CHARACTER = f"[{HAN}]"  # It is slow to compile, so that waits for its first use.

_TERMINAL_SEQUENCE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\)"
)
# Control characters, the overrides that reorder text on screen, and the byte order mark.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_CI_COMMAND = re.compile(r"(?m)^([^\S\n]*):(?=:)")
_SEPARATORS = re.compile(r"[\s_.\-]+")


def one_line(text: str) -> str:
    """Untrusted text as a single line that cannot command a terminal."""
    return " ".join((text if text.isprintable() else visible_lines(text)).split())


def visible_lines(text: str) -> str:
    """Untrusted text that cannot command a terminal, with plain line ends and spaces."""
    return without_controls(text).replace("\xa0", " ")


def without_controls(text: str) -> str:
    """Text without terminal sequences, control characters and overrides of its direction."""
    text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", _TERMINAL_SEQUENCE.sub("", text)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def without_ci_commands(text: str) -> str:
    """GitHub Actions obeys `::command` after any indent, and `##[command]` anywhere."""
    return _CI_COMMAND.sub(r"\1: ", text).replace("##[", "## [")


@lru_cache(maxsize=8192)
def normalize(name: str) -> str:
    """A name without its case, width and separators: `Bug Fix` and `ｂｕｇ_fix` fold alike."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold()) or name


def has_chinese(text: str) -> bool:
    """Return whether the text has a Chinese character."""
    return re.search(HAN_CHARACTER, text) is not None


def split_list(text: str) -> list[str]:
    """The items of `a, b`, whichever comma the keyboard gave."""
    items = text.replace("，", ",").replace("、", ",").split(",")
    return [item.strip() for item in items if item.strip()]
