"""The page's script and its catalog name the same words."""

import re

from relnotes.resources import TEMPLATES
from relnotes.review.words import WORDS, page_words

SOURCE = "\n".join(path.read_text("utf-8") for path in (TEMPLATES / "review").iterdir())


def test_every_word_that_the_page_names_exists():
    named = set(re.findall(r'(?:say\(|link\(|data-word=|data-label=)"([\w-]+)"', SOURCE))
    commands = {f"do_{name}" for name in re.findall(r'name: "(\w+)",\s+keys:', SOURCE)}
    assert (named | commands) - set(WORDS) == set()


def test_every_word_is_used():
    prefixes = tuple(re.findall(r"say\(`(\w+_)\$\{", SOURCE))
    unused = [key for key in WORDS if not re.search(rf'"{key}"|\b{key}:', SOURCE)]
    assert [key for key in unused if not key.startswith(prefixes)] == []


def test_a_word_with_a_count_has_a_plural():
    single = [text for text in page_words().values() if isinstance(text, str)]
    assert [text for text in single if "{count" in text] == []
