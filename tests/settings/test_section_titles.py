from pathlib import Path

import pytest

from relnotes.errors import UsageError
from relnotes.settings.loading import Source, load_settings


def sections(config):
    settings = load_settings(Source(config, Path(".relnotes.yml"), Path()))
    return {section.id: section for section in settings.sections}


def test_the_sections_keep_their_priority():
    assert list(sections("section_titles: {bug: Mended}")) == list(sections(""))


def test_one_text_serves_every_language():
    assert sections("section_titles: {bug: Mended}")["bug"].title == {"*": "Mended"}


def test_a_language_is_added_to_the_others():
    title = sections("section_titles: {bug: {ja: 修正}}")["bug"].title
    assert title == {**sections("")["bug"].title, "ja": "修正"}
    assert "ja" not in sections("")["bug"].title


def test_an_id_counts_at_every_depth_and_a_path_at_one():
    found = sections("extends: paddle\nsection_titles: {pir/bug: B, bug: A}")
    assert found["cinn"].sections[-2].title == {"*": "A"}
    assert found["pir"].sections[-2].title == {"*": "B"}


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ("section_titles: {featur: A}", "did you mean 'feature'"),
        ("body: {text: Hello}", "has no \\$CHANGES"),
        ("replacements: [{search: '/(/'}]", "cannot be used"),
    ],
)
def test_a_mistake_is_named(config, says):
    with pytest.raises(UsageError, match=says):
        sections(config)
