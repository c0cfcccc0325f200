from dataclasses import replace

import pytest

import relnotes


@pytest.fixture
def release(repo):
    repo.commit("feat!: Drop the old loader (#1)")
    repo.commit("fix: Port kernels step 2: conv (#2)")
    repo.commit("fix: Fuse add (#3)")
    repo.commit("fix: Port kernels step 1: pool (#4)")
    return repo.notes(preset="base", lang="en", guess="off")


def numbers(bullets):
    return [[entry.pr for entry in bullet.entries] for bullet in bullets]


def test_a_series_is_one_bullet_in_the_order_of_its_steps(release):
    assert numbers(release.sections[1].bullets) == [[4, 2], [3]]


def test_a_shared_bullet_has_the_title_of_its_series(release):
    assert [bullet.title for bullet in release.sections[1].bullets] == ["Port kernels", "Fuse add"]


def test_the_flat_layout_starts_with_breaking_bullets(release):
    assert numbers(release.flat_bullets) == [[1], [4, 2], [3]]
    assert [bullet.breaking for bullet in release.flat_bullets] == [True, False, False]


def test_bullets_are_built_once(release):
    assert release.flat_bullets is release.flat_bullets
    assert release.sections[0].bullets is release.sections[0].bullets


@pytest.mark.parametrize("layout", ["sections", "flat"])
@pytest.mark.parametrize("format_", ["markdown", "text", "html"])
def test_a_copy_with_fewer_entries_prints_only_those(release, layout, format_):
    assert "Fuse add" in relnotes.render(release, format_, layout=layout)
    kept = release.entries[:1]
    copy = replace(release, entries=kept, sections=(replace(release.sections[1], entries=kept),))
    text = relnotes.render(copy, format_, layout=layout)
    assert "Port kernels step 1: pool" in text
    assert "Fuse add" not in text


def test_a_template_may_list_entries_of_its_own_choice(repo, release):
    template = repo.write(
        "mine.j2",
        '{% extends "markdown.md.j2" %}'
        '{% block changes %}{{ list(release.entries | rejectattr("breaking")) }}{% endblock %}'
        '{% set bullet = "mine" %}'
        "{% block group %}{{ bullet }} {{ (group + []) | length }}\n{% endblock %}",
    )
    assert "\nmine 2\n- Fuse add" in relnotes.render(release, template=template)
