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
        "C++ API",
        "Breaking [op] One #1",
        "Bug fixes",
        "Add four #4",
        "Misc #3",
        "[bug] Two #2",
    ]
    assert "3 is also at" in release.warnings[0]
