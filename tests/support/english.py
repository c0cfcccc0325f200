"""Finding relnotes' own English in what it printed."""

import re
from functools import cache

from relnotes.ui_language import MESSAGES
from scripts.messages import read_catalog


@cache
def _phrases():
    """Each run of three words or more that a message has, and its translation does not."""
    phrases = set()
    for path in MESSAGES.rglob("zh.po"):
        for entry in read_catalog(path):
            for phrase in re.findall(r"[A-Za-z']+(?: [a-z']+){2,}", str(entry.id)):
                if phrase not in str(entry.string):
                    phrases.add(phrase)
    return sorted(phrases)


def english_of_ours(text):
    return [phrase for phrase in _phrases() if phrase in text]
