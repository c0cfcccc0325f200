import pytest

import relnotes
from relnotes import UsageError
from tests.support.checks import needs_posix


@pytest.fixture
def render(repo):
    repo.commit("[op] Fix __init__ (#1)")

    def render(text, name="mine.j2"):
        return relnotes.render(repo.notes(lang="en"), template=repo.write(name, text))

    return render


@pytest.mark.parametrize("name", ["mine.j2", "markdown.md.j2"])
def test_a_template_may_extend_ours(render, name):
    text = render(
        '\ufeff{% extends "markdown.md.j2" %}  \r\n'
        "{% block entry %}* {{ entry.title }} by {{ entry.author }}\r\n{% endblock %}"
        "{% block footer %}{% endblock %}",
        name,
    )
    assert (
        text
        == "## Unreleased\n\n### Op fixes and performance\n\n* Fix \\_\\_init\\_\\_ by Dev One\n"
    )


def test_values_are_escaped_once_unless_marked_safe(render):
    macro = "{% macro m(e) %}**{{ e.title }}**{% endmacro %}{% set e = release.entries[0] %}"
    assert (
        render(macro + "{{ m(e) }} {{ e.title | safe }}")
        == "**Fix \\_\\_init\\_\\_** Fix __init__\n"
    )


def test_the_config_names_a_template_that_includes_its_neighbour(repo):
    repo.write(".relnotes.yml", "template: notes/main.j2")
    repo.write("notes/main.j2", '{% include "part.j2" %}')
    repo.write("notes/part.j2", "{{ release.version }}")
    assert relnotes.render(repo.notes()) == "v1.0.0\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n{{ release.__class__.__init__.__globals__ }}", "mine.j2:2: templates run in a sandbox"),
        ("{{ release.style.template.read_text() }}", "mine.j2:1: "),
        (
            "{{ release.style.catalogs.parent.parent.joinpath('.git/config').read_text() }}",
            "sandbox",
        ),
        ('{% include "../secret" %}', "no template '../secret'"),
        ('{% include "link" %}', "no template 'link'"),
        ('{% include ".git/config" %}', "no template '.git/config'"),
        ("\n\n{{ relase.version }}", "mine.j2:3: 'relase' is undefined; did you mean 'release'?"),
        (
            '{% extends "markdown.md.j2" %}\n{% block entries %}{% endblock %}',
            ":2: there is no block",
        ),
        ("\n{% if %}", "mine.j2:2: "),
        ("{{ 1 / 0 }}", "mine.j2:1: division by zero"),
    ],
)
@needs_posix
def test_a_template_that_fails_or_pries_is_stopped_at_its_line(repo, render, text, expected):
    (repo.path / "link").symlink_to(repo.write("../secret", "secret"))
    with pytest.raises(UsageError) as caught:
        render(text)
    assert expected in str(caught.value)
