import pytest

import relnotes
from relnotes import UsageError
from tests.support.checks import Rendered, call, labels, left_out, prs, titles


@pytest.fixture
def repo(repo):
    repo.commits("[op] One (#1)", "[bug] Two (#2)", "Misc (#3)", "Add four (#4)")
    repo.tag("v1.1.0")
    return repo


def edited(repo, text, span="v1.1.0", name="v1.1.0.yml"):
    repo.write(f".relnotes/{name}", text)
    return repo.notes(span)


def lines(release, lang="en"):
    return [text for _, text in Rendered(relnotes.render(release, lang=lang)).lines]


def test_edit_tells_a_guess_from_a_real_label(repo):
    repo.commits("Fix the crash when… (#6)", "[op] Add five (#5)")
    repo.git("tag", "-f", "v1.1.0")
    call(repo, "edit", "--offline")
    text = (repo.path / ".relnotes/v1.1.0.yml").read_text(encoding="utf-8")
    assert '# 5: {was: "Add five", labels: [feature, op]}  # guessed: feature\n' in text
    assert '# 6: {was: "Fix the crash when…", labels: [bug]}  # guessed: bug\n' in text
    release = edited(repo, text.replace("# 5:", "5:"))
    assert labels(release.entries[0]) == {"feature": "edited", "op": "edited"}


def test_edit_lists_what_needs_attention_and_only_ever_appends(repo):
    path = repo.path / ".relnotes/v1.1.0.yml"
    assert call(repo, "edit", "--offline").stdout.strip().endswith(".relnotes/v1.1.0.yml")
    text = path.read_text(encoding="utf-8")
    assert '## Poor or cut titles\n# 3: {was: "Misc", labels: []}\n' in text
    assert '## Guessed labels\n# 4: {was: "Add four", labels: [feature]}\n' in text
    mine = (
        (text.replace("# 4:", "4:") + "# mine\n2:   {hide: yes}")
        .replace("\n", "\r\n")
        .encode("utf-16")
    )
    path.write_bytes(mine)
    call(repo, "edit", "--offline")
    assert path.read_bytes() == mine
    assert labels(repo.notes().entries[0]) == {"feature": "edited"}
    repo.commit("Odd (#5)")
    repo.git("tag", "-f", "v1.1.0")
    call(repo, "edit", "--offline")
    assert path.read_bytes().startswith(mine)
    assert path.read_text(encoding="utf-16").endswith('# 5: {was: "Odd", labels: []}\n')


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
    assert (left_out(release), release.warnings, release.entries[0].note) == (
        {3: "excluded"},
        (),
        "Call five",
    )
    assert (
        "[documentation] First #1" in lines(release),
        "[documentation] 一 #1" in lines(release, "zh"),
    ) == (True, True)


def test_show_brings_back_what_was_left_out(repo):
    repo.revert(repo.commit("Try (#5)"), number=6)
    repo.release("v1.2.0", "bump version (#7)")
    assert (
        "left out as reverted" in edited(repo, "5: {title: x}", "v1.2.0", "v1.2.0.yml").warnings[0]
    )
    release = edited(repo, "5: {show: true}\n7: {show: true}", "v1.2.0", "v1.2.0.yml")
    assert (prs(release), left_out(release)) == ([7, 5], {6: "reverted"})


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


def test_a_pinned_base_serves_unless_the_range_names_one(repo):
    repo.release("v1.2.0", "Five (#5)")
    assert len(edited(repo, "base: v1.0.0", "v1.2.0", "v1.2.0.yml").entries) == 5
    assert prs(repo.notes("v1.1.0..v1.2.0")) == [5]


def test_stale_edits_get_warnings(repo):
    outside, renamed = sorted(edited(repo, "99: {hide: true}\n1: {was: Uno, title: x}").warnings)
    assert ("yml:1: 99 is not in this release" in outside, "is now 'One'" in renamed) == (
        True,
        True,
    )
    edited(repo, "1: {title: x}")
    call(repo, "edit", "--offline")
    pulls = repo.write("p.json", '[{"number": 1, "title": "Renamed"}]')
    assert "is now 'Renamed'" in repo.notes(pulls=pulls).warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "1:\n  title: Fix crash #4110",
        "1:\n  title: Use C # well",
        "1:\n  title: [bug] x",
        "1:\n  title: [bug]",
        "1:\n  title: {en: a, b}",
        "\n#1: {hide: true}",
        "bullets:\n- {title: a, changes: [#1]}",
        "topics:\n- changes: #1\n  title: a",
        "1:\n  titel: x",
        "\n1: {section: sytem}",
        "\nbase: v9",
    ],
)
def test_what_could_be_misread_is_refused_at_its_line(repo, text):
    with pytest.raises(UsageError, match=r"v1\.1\.0\.yml:2: "):
        edited(repo, text)


@pytest.mark.parametrize("committed", [True, False])
def test_edits_made_before_the_tag_stay_with_that_release(repo, committed):
    repo.commit("Five (#5)")
    call(repo, "edit", "--offline")
    path = repo.path / ".relnotes/unreleased.yml"
    path.write_text(
        text := path.read_text(encoding="utf-8") + "5: {title: Mine}\n", encoding="utf-8"
    )
    if committed:
        repo.commit("bump version", {".relnotes/unreleased.yml": text})
    assert (titles(repo.notes()), repo.notes("v1.1.0").warnings) == (["Mine"], ())
    repo.tag("v1.2.0")
    repo.commit("Six (#6)")
    assert (titles(repo.notes("v1.2.0")), repo.notes().warnings) == (["Mine"], ())
    if committed:
        repo.commit("bump version", {".relnotes/unreleased.yml": text + "# a later touch\n"})
        assert titles(repo.notes("v1.2.0")) == ["Mine"]
    assert "is now" in call(repo, "edit", "--offline").stderr
    assert titles(repo.notes("v1.2.0")) == ["Mine"]


def test_a_pre_releases_edits_carry_into_the_final(repo):
    repo.release("v2.0.0rc1", "Five (#5)", "Six (#6)")
    repo.release("v2.0.0", "Seven (#7)")
    repo.write(".relnotes/v2.0.0rc1.yml", "name: Candidate\n5: {title: Mine}\n6: {hide: true}")
    repo.write(".relnotes/v2.0.0rc1.md", "Words")
    release = edited(repo, "6: {show: true}", "v2.0.0", "2.0.yml")
    assert (titles(release), release.name, release.highlights) == (
        ["Seven", "Six", "Mine"],
        {},
        {"*": "Words"},
    )
    assert repo.notes("v1.1.0").highlights == {}


def test_highlights_are_fitted_and_a_closing_part_goes_below(repo):
    english = (
        "Top\n===\n\n```sh\n# code\n```\n\n## Inner\n\n<!-- changes -->\n\n#### Next\n\n```\nopen"
    )
    repo.write(".relnotes/v1.1.0.en.md", english.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "no 'zh' highlights" in repo.notes(lang="zh").warnings[0]
    repo.write(".relnotes/v1.1.0.zh-CN.md", "亮点")
    text = relnotes.render(repo.notes())
    assert "\n\n亮点\n\n### Top\n\n```sh\n# code\n```\n\n#### Inner\n\n### Op" in text
    assert "\n\n### Next\n\n```\nopen\n```\n\n**" in text


@pytest.mark.parametrize(
    ("message", "highlights"),
    [
        ("Release version 1.2.0", None),
        ("Widget v1.2.0\n\nFormer-commit-id: 12ab", None),
        ("发布 1.2.0 版本", None),
        (
            "v1.2.0\n\nFast now.\n\nSigned-off-by: A <a@b>\n-----BEGIN PGP SIGNATURE-----\nx",
            "Fast now.",
        ),
        (
            "Drop Python 2.7\n\nKnown-issue: <pre> `<b>`",
            "Drop Python 2.7\n\nKnown-issue: &lt;pre> `<b>`",
        ),
        ("v1.2.0 is twice as fast", "v1.2.0 is twice as fast"),
        ("::error::x\n<!-- relnotes:end -->", ": :error::x\n&lt;!-- relnotes:end -->"),
    ],
)
def test_an_annotated_tags_message(repo, message, highlights):
    repo.commit("x")
    repo.tag("v1.2.0", message=message)
    assert repo.notes().highlights.get("*") == highlights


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
    assert (text in github.releases[0]["body"], github.releases[0]["name"]) == (
        True,
        "Hotfix v1.1.0",
    )
    assert (repo.path / "CHANGELOG.md").read_text(encoding="utf-8").count(
        text.partition("\n\n")[2]
    ) == 1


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


def test_a_releases_own_highlights_replace_its_candidates(repo):
    repo.write(".relnotes/v1.1.0rc1.en.md", "Old")
    repo.write(".relnotes/v1.1.0.md", "[New][n]\n<!-- changes -->\n[n]: http://example.invalid")
    page = relnotes.render(repo.notes(), "html")
    assert ("Old" in page, '<a href="http://example.invalid">New</a>' in page) == (False, True)
