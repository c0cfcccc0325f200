"""Which languages a project writes."""

import re
from collections.abc import Sequence
from pathlib import Path

from relnotes.files import is_inside
from relnotes.text import HAN_CHARACTER

_KANA = re.compile(r"[\u3040-\u30ff]")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_README = re.compile(r"readme(?:\.(?:md|markdown|rst|txt|adoc))?", re.IGNORECASE)
_CHINESE_FILE = re.compile(
    r"(?:readme|changelog|changes)[._-](?:zh|cn|ch[st]?|chinese|中文)(?![a-z]).*", re.IGNORECASE
)
_MOST_TITLES = 2 / 3
_SOME_TITLES = 0.05


def project_languages(root: Path, titles: Sequence[str]) -> list[str]:
    """Return the languages of the titles and the READMEs, with the main one first."""
    share = sum(map(_has_chinese, titles)) / max(len(titles), 1)
    if share >= _MOST_TITLES:
        return ["zh"]
    files = [path for path in root.iterdir() if path.is_file() and is_inside(path, root)]
    readmes = [path for path in files if _README.fullmatch(path.name)]
    if share >= 1 - _MOST_TITLES or any(map(_is_in_chinese, readmes)):
        return ["zh", "en"]
    if share >= _SOME_TITLES or any(_CHINESE_FILE.fullmatch(path.name) for path in files):
        return ["en", "zh"]
    return ["en"]


def _has_chinese(text: str) -> bool:
    """Japanese has the same characters, among its own."""
    return len(re.findall(HAN_CHARACTER, text)) > 10 * len(_KANA.findall(text))


def _is_in_chinese(path: Path) -> bool:
    """Badges and code fill any README with Latin words, and an English one may link to 中文."""
    text = path.read_text("utf-8", "replace")
    characters = len(re.findall(HAN_CHARACTER, text))
    return _has_chinese(text) and characters > 8 and 2 * characters > len(_LATIN_WORD.findall(text))
