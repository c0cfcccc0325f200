import json

import pytest

import relnotes
from tests.support.checks import Rendered, labels, left_out


def with_pulls(repo, preset, *pulls, **options):
    numbered = [{"number": number, **pull} for number, pull in enumerate(pulls, start=1)]
    for pull in numbered:
        repo.commit(f"x (#{pull['number']})")
    return repo.notes(preset=preset, pulls=repo.write("p.json", json.dumps(numbered)), **options)


def page(release, lang="en"):
    return Rendered(relnotes.render(release, lang=lang))


@pytest.mark.parametrize(
    ("body", "section"),
    [
        ("### PR Category\nAuto Parallel\n### PR Types\nBug fixes\n", "auto-parallel/bug"),
        (
            "### PR types(PR类型)\r\n<!-- Docs -->\r\nnew FEATURES\r\n### PR changes\r\nOPs",
            "operator-mechanism/feature",
        ),
        (
            "### PR Category\nOthers，inference\n\n### PR Types\n- [ ] Docs\n- [x] Performance\n",
            "inference/performance",
        ),
        ("### PR types\nPerformance optimization", "performance"),
        (
            "### PR Category\nPerformance Optimization\n### PR Types\nDocs",
            "performance-optimization/documentation",
        ),
        ("### PR Types\nBC Breaking\n", "breaking"),
        ("### PR Category\nCINN\n### PR Types\nNot User Facing\n", "internal"),
        ("### PR Types\nOthers\n\n```\n### PR Category\nCINN\n```", "other"),
    ],
)
def test_paddles_template_old_and_new(repo, body, section):
    release = with_pulls(repo, "paddle", {"body": body})
    assert release.entries[0].section == section
    assert set(labels(release.entries[0]).values()) <= {"body"}
    assert ("details" in page(release).tags) is (section == "internal")


@pytest.mark.parametrize(
    ("raw", "title", "names", "partial"),
    [
        ("[WIP][0.11.0][main][releases/v0.24.0rc][Cherry-pick][CP] x", "x", ["CP"], False),
        (
            "【Hackathon 7th No.35】【Hackthon_4th 180】[Docathon]【快乐开源】x - part",
            "x",
            [],
            True,
        ),
        ("[Other] [Part2] x-part", "x", [], True),
        ("Fix x, test=develop", "Fix x", [], False),
        ("x (test=document_fix) Pcard-67164", "x", [], False),
        (
            "[Fixbug][CI/UT] Make test=1 the default part",
            "Make test=1 the default part",
            ["bug", "ci", "test"],
            False,
        ),
    ],
)
def test_paddles_titles(repo, raw, title, names, partial):
    (entry,) = with_pulls(repo, "paddle", {"title": raw}, guess="off").entries
    assert entry.title == title
    assert list(labels(entry)) == names
    assert entry.partial == partial


@pytest.mark.parametrize(
    ("titles", "items"),
    [
        (
            ["Move pool to phi now - Step 2：b", "mv pool to phi now - step 1 : a"],
            ["Move pool to phi now: a #2; b #1"],
        ),
        (["[1/N] Split the runner", "[2/N] split the runner"], ["split the runner #1, #2"]),
        (["Format (Batch #4)", "Format (Batch #10)"], ["Format #1, #2"]),
        (["迁移算子第十一批", "迁移算子 第三批"], ["迁移算子 #2, #1"]),
        (["Align part1", "Align part5"], ["Align #1, #2"]),
        (["[1/N] One thing", "[2/N] Another matter"], None),
        (["Support batch 1 inference", "Support batch 8 inference"], None),
        (["[1/N] Add fp8 for the big model", "[2/N] Remove fp8 for the big model"], None),
        (["Run Step3.5", "Run Step3.7"], None),
        (["Run a -part", "Run b -part"], None),
        (
            ["Bump a from 1.0 to 1.1", "build(deps): bump a from 1.1 to 2.0"],
            ["[build] bump a from 1.0 to 2.0 #1, #2"],
        ),
        (["Bump a from 1 to 2 in /x", "Bump a from 1 to 2 in /y"], None),
        (["Update README.md", "Update README.md"], ["Update README.md #1, #2"]),
    ],
)
def test_what_shares_a_bullet(repo, titles, items):
    release = with_pulls(repo, "paddle", *({"title": title} for title in titles))
    assert len(release.entries) == 2
    assert page(release).items() == items if items else len(page(release).items()) == 2


@pytest.mark.parametrize(
    ("body", "zh", "en"),
    [
        ("Text\n```release-note\nBetter <b>\nwords\n```", "Better <b> words", "Better <b> words"),
        ("## Release notes:\n<!-- hint -->\n- Better\n\n## Tests\nyes", "Better", "Better"),
        ("### Release note\n```\nBetter\n```", "Better", "Better"),
        ("```release-note-zh\n更好\n```\n```release-note en\nBetter\n```", "更好", "Better"),
        ("### Release note (中文)\n更好", "更好", "x"),
        ("```release-note\nzh：更好\nEN: Better\n```", "更好", "Better"),
        ("```release-note\n\n```\n## Release notes checklist\nno", "x", "x"),
        ("### Release Notes\n\n<details>\n\nBREAKING CHANGE: theirs\n</details>", "x", "x"),
        ("### Release note\n\n_No response_", "x", "x"),
        ("### Release note\n- [x] Needed\n- [ ] Not needed", "x", "x"),
        ("### Release note\nBetter\n\nFixes a bug", "Better", "Better"),
        ("> ## Release notes\n> Of a dependency", "x", "x"),
    ],
)
def test_a_release_note_replaces_the_title(repo, body, zh, en):
    release = with_pulls(repo, "base", {"body": body})
    assert [page(release, lang).items() for lang in ("zh", "en")] == [[f"{zh} #1"], [f"{en} #1"]]
    assert page(release, "zh,en").items() == [f"{' / '.join(dict.fromkeys([zh, en]))} #1"]


def test_a_release_note_of_none_leaves_it_out(repo):
    release = with_pulls(repo, "base", {"body": "```release-note\nNONE\n```"})
    assert left_out(release) == {1: "excluded"}


@pytest.fixture
def sample(repo):
    repo.commits(
        "fix(ci): a (#1)", "feat(api)!: b (#2)", "feat: c (#3)", "chore: d (#4)", "Remove e (#5)"
    )
    repo.commit("[security] fix: f (#6)", author="New Dev")
    repo.tag("v1.1.0")
    pulls = repo.write("p.json", '[{"number": 6, "author": {"login": "dev-n"}}]')
    return lambda preset, lang: relnotes.render(repo.notes(preset=preset, pulls=pulls), lang=lang)


def outline(markdown):
    return " | ".join(text for _, text in Rendered(markdown).lines)


def test_conventional(sample):
    assert outline(sample("conventional", "en")).startswith(
        "v1.1.0 (2023-11-15) | Breaking changes | api: b (#2) | Security | f (#6) | "
        "Features | c (#3) | Bug fixes | ci: a (#1) | Refactoring and clean-up | Remove e (#5) | "
        "Chores | d (#4)"
    )


@pytest.mark.parametrize("config", ["layout: flat", "labels: {show: all}"])
def test_conventional_prints_types_in_a_flat_list_and_when_asked(repo, sample, config):
    repo.write(".relnotes.yml", config)
    assert "- **feature:** c (" in sample("conventional", "en")


def test_keep_a_changelog(sample):
    text = sample("keep-a-changelog", "zh")
    assert text.startswith("## [v1.1.0] - 2023-11-15\n")
    assert outline(text).endswith(
        "新增 | c #3 | 变更 | d #4 | 移除 | Remove e #5 | 修复 | a #1 | 安全 | f #6"
    )


def test_github(sample):
    pull = "https://github.com/acme/widget/pull"
    assert sample("github", "en").endswith(
        f"* f by @dev-n in {pull}/6\n\n## New Contributors\n\n"
        f"* @dev-n made their first contribution in {pull}/6\n\n"
        "**Full Changelog**: https://github.com/acme/widget/compare/v1.0.0...v1.1.0\n"
    )
    assert f"## 变更内容\n\n* a 由 Dev One 提交于 {pull}/1\n" in sample("github", "zh")
