"""Every message has its translation, with the same fields."""

import re
from string import Formatter

import pytest

from relnotes.ui_language import MESSAGES
from scripts.messages import read_catalog, wanted

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+|\b[A-Z]+(?:_[A-Z]+)+\b", re.ASCII)


@pytest.fixture(scope="module", params=sorted(MESSAGES.glob("*.po")), ids=lambda path: path.stem)
def entries(request):
    return [entry for entry in read_catalog(request.param) if entry.id]


def pairs(entries):
    for entry in entries:
        if entry.pluralizable:
            yield from ((entry.id[1], text) for text in entry.string)
        else:
            yield entry.id, entry.string


def fields(text):
    of_jinja = set(re.findall(r"\{\{ [^{}]+ \}\}", text))
    return of_jinja | {tuple(field) for _, *field in Formatter().parse(text) if field[0]}


def test_the_catalog_has_exactly_the_codes_messages(entries):
    assert {entry.id for entry in entries} == set(wanted()), "make messages"


def test_every_message_is_translated(entries):
    assert [source for source, text in pairs(entries) if not text] == []


def test_no_translation_waits_for_review(entries):
    assert [entry.id for entry in entries if entry.fuzzy] == []


def test_a_translation_has_its_messages_fields(entries):
    assert [source for source, text in pairs(entries) if fields(source) != fields(text)] == []


def test_a_translation_names_the_same_options_and_variables(entries):
    differing = []
    for source, text in pairs(entries):
        if set(FLAG.findall(source)) != set(FLAG.findall(text)):
            differing.append(source)
    assert differing == []
