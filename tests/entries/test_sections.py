def outline(sections):
    return {
        section.id: outline(section.sections) | {"": [entry.title for entry in section.entries]}
        if section.sections
        else [entry.title for entry in section.entries]
        for section in sections
    }


def test_a_change_stands_once_in_the_first_section_that_selects_it(repo):
    repo.commits("[python][op] a", "[eager][system] b", "[python] c", "[bug][ci] d", "[bug] e", "f")
    repo.commits("[tooling] g", "[eager] h", "[feature] i", "[op] j")
    assert list(outline(repo.notes(guess="off").sections).items()) == [
        ("op", ["j", "a"]),
        ("system", ["b"]),
        ("eager", ["h"]),
        ("python", ["c"]),
        ("tooling", ["g"]),
        ("feature", ["i"]),
        ("bug", ["e"]),
        ("ci", ["d"]),
        ("other", ["f"]),
    ]


def test_sections_nest(repo):
    repo.write(
        ".relnotes.yml",
        """
sections:
  - id: op
    sections: [feature, bug]
  - title: Front ends
    sections:
      - {title: Web, labels: [web, ui]}
      - python
""",
    )
    repo.commits("[op][bug] a", "[op] b", "[UI] c", "[python] d", "[bug] e", "feat!: f")
    release = repo.notes(guess="off")
    assert outline(release.sections) == {
        "breaking": ["f"],
        "op": {"": ["b"], "op/bug": ["a"]},
        "Front ends": {"": [], "Front ends/web": ["c"], "Front ends/python": ["d"]},
        "other": ["e"],
    }
    assert release.entries[-1].section == "op/bug"


def test_a_config_that_extends_nothing_loses_no_change(repo):
    repo.write(".relnotes.yml", "extends: none")
    repo.commit("fix: a")
    assert outline(repo.notes().sections) == {"other": ["fix: a"]}
