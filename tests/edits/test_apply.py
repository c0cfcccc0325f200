import relnotes
from tests.support.checks import call, left_out, prs
from tests.support.editing import edited, lines


def test_reword_relabel_move_hide_and_mark_breaking(repo):
    release = edited(
        repo,
        f"""
1: {{title: {{zh: 一, en: First}}, add_labels: Docs, remove_labels: op}}
"#2": {{section: 系统组件}}
3: {{hide: true}}
{repo.id("main")[:8]}: {{note: Call five}}
""",
    )
    assert [(e.pr, e.section) for e in release.entries] == [
        (4, "breaking"),
        (2, "system"),
        (1, "documentation"),
    ]
    assert left_out(release) == {3: "excluded"}
    assert release.warnings == ()
    assert release.entries[0].note == "Call five"
    assert "[documentation] First #1" in lines(release)
    assert "[documentation] 一 #1" in lines(release, "zh")


def test_show_brings_back_what_was_left_out(repo):
    repo.revert(repo.commit("Try (#5)"), number=6)
    repo.release("v1.2.0", "bump version (#7)")
    assert (
        "left out as reverted" in edited(repo, "5: {title: x}", "v1.2.0", "v1.2.0.yml").warnings[0]
    )
    release = edited(repo, "5: {show: true}\n7: {show: true}", "v1.2.0", "v1.2.0.yml")
    assert prs(release) == [7, 5]
    assert left_out(release) == {6: "reverted"}


def test_a_pinned_base_serves_unless_the_range_names_one(repo):
    repo.release("v1.2.0", "Five (#5)")
    assert len(edited(repo, "base: v1.0.0", "v1.2.0", "v1.2.0.yml").entries) == 5
    assert prs(repo.notes("v1.1.0..v1.2.0")) == [5]


def test_stale_edits_get_warnings(repo):
    outside, renamed = sorted(edited(repo, "99: {hide: true}\n1: {was: Uno, title: x}").warnings)
    assert "yml:1: 99 is not in this release" in outside
    assert "is now 'One'" in renamed
    edited(repo, "1: {title: x}")
    call(repo, "edit", "--offline")
    pulls = repo.write("p.json", '[{"number": 1, "title": "Renamed"}]')
    assert "is now 'Renamed'" in repo.notes(pulls=pulls).warnings[0]


def test_it_all_survives_new_commits_publish_and_changelog(repo, github):
    repo.write(".relnotes/v1.1.0.en.md", "# Big\n\n```py\nx = 1\n```\n<!-- changes -->\n# Next")
    repo.write(".relnotes/v1.1.0.zh.md", "# 大\n<!-- changes -->\n# 下集预告")
    text = relnotes.render(
        edited(repo, "name: Hotfix v1.1.0\ntopics: [{title: T, intro: I, changes: 1}]")
    )
    repo.commit("Later")
    github.tags.add("v1.1.0")
    for command in ("publish", "changelog") * 2:
        assert call(repo, command, "v1.1.0", "--pulls", repo.write("p.json", "[]")).exit_code == 0
    assert text in github.releases[0]["body"]
    assert github.releases[0]["name"] == "Hotfix v1.1.0"
    assert (repo.path / "CHANGELOG.md").read_text(encoding="utf-8").count(
        text.partition("\n\n")[2]
    ) == 1
