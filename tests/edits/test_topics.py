import pytest

from tests.support.editing import edited, lines


def test_bullets_and_topics(repo):
    release = edited(
        repo,
        """
name: Hotfix v1.1.0
bullets:
  - {title: {zh: 两个, en: Both}, changes: [3, 2]}
topics:
  - title: {zh: 专题, en: Topic}
    section: op
    intro:
      en: Why **so**.
      zh: |
        注意：见下
        - #4 很好
    changes: 4
    topics:
      - {title: Inner, changes: [2]}
""",
    )
    assert lines(release)[:-1] == [
        *("Hotfix v1.1.0 (15/11/2023)", "Op fixes and performance", "[op] One #1"),
        *("Topic", "Why so.", "Add four #4", "Inner", "[bug] Both #3, #2"),
    ]
    assert "注意：见下" in lines(release, "zh")
    assert len(release.entries) == 4


def test_topics_are_told_apart_by_title_and_keep_a_breaking_mark(repo):
    topics = "- {title: C++ API, changes: 1}\n- {title: C API, changes: 3}\n"
    topics += "- {title: Bug fixes, changes: [4, 3]}"
    release = edited(repo, f"1: {{breaking: true}}\ntopics:\n{topics}")
    assert lines(release)[1:-1] == [
        *("Breaking changes", "[op] One #1", "C++ API", "Breaking [op] One #1"),
        *("Bug fixes (Highlights)", "Add four #4", "Misc #3", "Bug fixes", "[bug] Two #2"),
    ]
    assert "3 is also at" in release.warnings[0]


def section_of(release, pr):
    [entry] = [entry for entry in release.entries if entry.pr == pr]
    return next(section for section in release.sections if section.id == entry.section)


@pytest.mark.parametrize("title", ["Bug fixes", "{en: bug fixes, zh: 我的}", "Op", "Other"])
def test_a_topic_titled_like_a_section_leaves_the_sections_alone(repo, title):
    before = repo.notes()
    release = edited(repo, f"topics:\n- {{title: {title}, intro: Mine., changes: [4]}}")
    assert [section_of(release, pr) for pr in (1, 2, 3)] == [
        section_of(before, pr) for pr in (1, 2, 3)
    ]
    assert [entry.pr for entry in release.sections[0].entries] == [4]
    printed = [line.lower() for line in lines(release)]
    assert len(printed) == len(set(printed))


def test_a_topic_with_a_printed_sections_title_gets_a_warning(repo):
    [warning] = edited(repo, "topics:\n- {title: Bug fixes, changes: [4]}").warnings
    assert "v1.1.0.yml:2: the topic 'Bug fixes' has a section's title" in warning


def test_a_topic_keeps_the_title_of_a_section_that_is_not_printed(repo):
    release = edited(repo, "topics:\n- {title: Bug fixes, changes: [2]}")
    assert lines(release)[1] == "Bug fixes"
    assert release.warnings == ()


def test_a_sections_title_names_the_section_before_a_topic(repo):
    release = edited(repo, "3: {section: Bug fixes}\ntopics:\n- {title: Bug fixes, changes: [4]}")
    assert section_of(release, 3) == section_of(release, 2)


@pytest.mark.parametrize(
    "text",
    [
        "topics:\n- {title: Void}",
        "topics:\n- {title: Void, changes: [3]}\n3: {hide: true}",
        "topics:\n- {title: Void, changes: [3]}\n3: {section: op}",
        "topics:\n- {title: Full, changes: [3], topics: [{title: Void}]}",
        "topics:\n- {title: Void, topics: [{title: Inner}]}",
    ],
)
def test_an_empty_topic_gets_a_warning(repo, text):
    [warning] = edited(repo, text).warnings
    assert "v1.1.0.yml:2: the topic 'Void' has nothing in it" in warning


def test_another_candidates_topic_may_be_empty(repo):
    repo.release("v2.0.0rc1", "Five (#5)")
    repo.release("v2.0.0rc2", "Six (#6)")
    text = "topics:\n- {title: Early, changes: [5]}"
    assert edited(repo, text, "v2.0.0rc2", "v2.0.0rc1.yml").warnings == ()


def test_section_on_an_inner_topic_gets_a_warning(repo):
    text = "topics:\n- title: Outer\n  topics:\n  - {title: Inner, section: op, changes: [3]}"
    [warning] = edited(repo, text).warnings
    assert "v1.1.0.yml:4: 'section' has no effect on 'Inner'" in warning


@pytest.mark.parametrize(
    "text",
    [
        "3: {note: Call load}\ntopics: [{title: Mine, changes: [3]}]",
        "3: {note: Call load, section: op}",
        "3: {note: Call load}\n4: {section: op}\nbullets: [{title: Both, changes: [3, 4]}]",
    ],
)
def test_a_moved_breaking_change_still_stands_under_the_breaking_changes(repo, text):
    release = edited(repo, text)
    assert lines(release)[1:4] == ["Breaking changes", "Misc #3", "Call load"]
    assert lines(release).count("Call load") == 1
    assert [entry.note for entry in release.entries if entry.pr == 3] == ["Call load"]
