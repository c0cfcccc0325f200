"""Written notes in each format, preset and template."""

import pytest

import relnotes
from relnotes.settings.loading import preset_names
from relnotes.written.marks import mark_unreviewed
from tests.support.written import FORMATS, page, shown, translate, written

TEXT = f"""Opening with a [guide][g].

# Eager *mode* (#2)

### Skipped level

- {mark_unreviewed("**Activations** are modules. #1", ["ELU"])}
    1. Nested <!-- private `aside` --> step
- Thanks, @<!---->someone, for \\_\\_init\\_\\_

> Quoted

| Name | Change |
|---|---|
| Cell | #1 |

<details>
<summary>More <b>numbers</b></summary>

Inside<br>it

</details>

# Internal <!-- fold -->

- Tidied `<details>`

<!-- changes -->

[g]: https://example.invalid/guide
"""
WORDS = ("Opening", "Eager", "#2", "Skipped", "Activations", "step", "Quoted", "Cell", "numbers")


@pytest.mark.parametrize("preset", preset_names())
def test_every_format_has_the_words_and_no_mark(repo, preset):
    translate(repo, "zh", {"Quoted": "引文", "Cell": "甲|乙", "Eager *mode*": "动态图"})
    release = written(repo, TEXT, "fold", keys="covers: 1-3\n", preset=preset, lang="zh,en")
    for format_ in FORMATS:
        text = shown(release, format_)
        assert [word for word in (*WORDS, "引文", "动态图", "leak") if word not in text] == []
    for format_ in (*FORMATS, "json"):
        text = relnotes.render(release, format_)
        leaks = (
            "<!-- fold",
            "<!-- changes",
            "-- unreviewed",
            "rest:",
            "covers:",
            "\ue000",
            "\ue002",
        )
        assert [mark for mark in leaks if mark in text] == []


@pytest.mark.parametrize("format_", ["rst", "text", "html"])
def test_html_in_the_text_leaves_its_words(repo, format_):
    text = shown(written(repo, TEXT), format_)
    assert [tag for tag in ("aside", "<!--", "summary>", "</details>", "<br>") if tag in text] == []
    assert "More numbers" in text
    assert "Inside it" in text
    assert "@someone, for __init__" in text
    assert text.count("<details>") == 1


@pytest.mark.parametrize("format_", ["rst", "html"])
def test_a_link_is_defined_in_another_topic(repo, format_):
    assert "example.invalid/guide" in relnotes.render(written(repo, TEXT), format_)


def test_an_indented_line_stays_in_its_paragraph(repo):
    assert page(written(repo, "Two\n    - one")).items() == []


def test_an_open_fence_does_not_swallow_the_changes(repo):
    assert len(page(written(repo, "```\ncode", "list")).items()) == 3


@pytest.mark.parametrize(
    ("template", "is_lost"),
    [
        ('{% extends "markdown.md.j2" %}{% block changes %}x{% endblock %}', True),
        ("{% for section in release.sections %}{{ section.id }}{% endfor %}", True),
        ('{% extends "markdown.md.j2" %}{% block footer %}x{% endblock %}', False),
        ("{% for s in all_sections(release.outline) %}{{ written_text(s) }}{% endfor %}", False),
    ],
)
def test_a_template_that_loses_the_text_gets_a_warning(repo, template, is_lost):
    release = written(repo, "- Slices #2", template=repo.write("own.md.j2", template))
    assert ("Slices" not in relnotes.render(release)) is is_lost
    assert ("does not print the written notes" in "".join(release.warnings)) is is_lost
