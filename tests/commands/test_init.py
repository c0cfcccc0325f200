import json
import re
from pathlib import Path

import pytest
import yaml

from tests.support.checks import call
from tests.support.workflows import starts


def init(repo, *args):
    result = call(repo, "init", "--offline", *args)
    assert result.exit_code == 0, result.stderr
    return yaml.safe_load((repo.path / ".relnotes.yml").read_bytes())


@pytest.mark.parametrize(
    ("prepare", "preset"),
    [
        (lambda repo: repo.commit("x", ["oneflow/core/a"]), "oneflow"),
        (lambda repo: repo.write(".github/PULL_REQUEST_TEMPLATE.md", "### PR Category"), "paddle"),
        (lambda repo: repo.write("CHANGELOG.md", "Based on Keep a Changelog"), "keep-a-changelog"),
        (lambda repo: repo.commits("feat: a", "fix(x): b"), "conventional"),
        (lambda repo: None, "base"),
    ],
)
def test_it_picks_the_preset(repo, prepare, preset):
    prepare(repo)
    assert init(repo)["extends"] == preset


def test_frequent_labels_become_sections_and_their_folders_rules(repo):
    for number in range(9):
        repo.commit(f"[KV: Pool #1][0.1.0][Misc][BugFix] x{number}", [f"pool/{number}"])
        repo.commit(f"AI: y{number}")
    repo.commit("[Rare] z")
    config = init(repo)
    assert [section["id"] for section in config["sections"][:-1]] == ["KV: Pool #1"]
    assert config["labels"] == {"prefixes": ["AI"], "hidden": ["Misc"]}
    repo.commit("Fix it", ["pool/new"])
    assert repo.notes().entries[0].section == "KV: Pool #1/bug"


def test_a_few_changes_in_a_long_history_make_no_section(repo):
    repo.commits(*(f"[Carts] x{n}" for n in range(100)), *(f"[Once] y{n}" for n in range(4)))
    assert [section["id"] for section in init(repo)["sections"][:-1]] == ["Carts"]


def test_labels_on_the_forge_count(repo, github):
    for number in (1, 2, 3):
        repo.commit(f"x (#{number})")
        github.pull(number, labels=["area/web"])
    call(repo, "init")
    assert repo.notes().entries[0].section == "area/web"


def test_a_monorepos_packages_and_its_workflow(repo):
    repo.commit("x", ["packages/web/a", "cli/a"])
    repo.tag("web-v1.0.0")
    repo.tag("cli@2.0.0")
    assert init(repo, "--action", "acme/relnotes@v1")["packages"] == {
        "cli": {"paths": ["cli"], "tag_prefix": "cli@"},
        "web": {"paths": ["packages/web"], "tag_prefix": "web-v"},
    }
    workflow = yaml.safe_load((repo.path / ".github/workflows/release-notes.yml").read_bytes())
    for tag in ("cli@2.1.0", "v1.1.0", "web-v1.1.0"):
        assert starts(workflow, tag)
    assert workflow["jobs"]["draft"]["steps"][-1] == {"uses": "acme/relnotes@v1"}


@pytest.mark.parametrize(
    ("tags", "releases", "others"),
    [
        ([], ["v1.2.3", "1.2.3"], ["v1", "vendor-x"]),
        (["v1.0.0"], ["v1.1.0", "v2.0", "v10.0.0-rc.1"], ["v1", "vendor-x"]),
        (["v1.0.0", "v1"], ["v1.1.0"], ["v1", "v2"]),
        (["v1.0.0", "v1.0", "v1"], ["v1.1.0", "v1.1.0rc1"], ["v1", "v1.1"]),
        (["1.0.0"], ["1.2.3"], ["1", "3rd-party"]),
        (["v7"], ["v8", "v10-rc1"], ["vendor-x"]),
        (["2025-08-01"], ["2025-09-01", "2025-09-01.2"], ["2025"]),
        (["r20250801"], ["r20250901"], ["r2", "rollback"]),
        (["c++/v1.0.0"], ["c++/v1.1.0"], ["cc/v1.1.0", "c++/v1"]),
    ],
)
def test_the_workflow_starts_for_releases_only(empty, tags, releases, others):
    empty.commit("Start")
    for tag in tags:
        empty.tag(tag)
    init(empty, "--workflow")
    workflow = yaml.safe_load((empty.path / ".github/workflows/release-notes.yml").read_bytes())
    assert [tag for tag in releases + others if starts(workflow, tag)] == releases


def test_a_forge_with_no_recipe_gets_no_workflow(repo):
    said = call(repo, "init", "--offline", "--workflow", "--repo", "https://gitee.com/a/b").stderr
    assert "there is no workflow for Gitee" in said
    assert not (repo.path / ".github").exists()


def test_that_is_said_also_when_the_config_exists(repo):
    repo.write(".relnotes.yml", "extends: base\n")
    said = call(repo, "init", "--offline", "--workflow", "--repo", "https://gitee.com/a/b").stderr
    assert "there is no workflow for Gitee" in said


@pytest.mark.parametrize("name", ["gitlab.yml", "gitea.yml"])
def test_the_manual_shows_the_recipe_that_is_written(name):
    root = Path(__file__).parents[2]
    recipe = (root / "templates/init" / name).read_text("utf-8")
    assert f"```yaml\n{recipe}```" in (root / "docs/ci.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("host", "existing", "folder"),
    [
        ("gitea.com", None, ".gitea"),
        ("codeberg.org", None, ".forgejo"),
        ("codeberg.org", ".gitea", ".gitea"),
        ("gitea.com", ".github", ".github"),
    ],
)
def test_giteas_workflow_turns_off_no_other(repo, host, existing, folder):
    if existing:
        repo.write(f"{existing}/workflows/test.yml", "on: push")
    init(repo, "--workflow", "--repo", f"https://{host}/a/b")
    workflow = yaml.safe_load((repo.path / folder / "workflows/release-notes.yml").read_bytes())
    assert workflow[True]["push"]["tags"] == ["v[0-9]*.[0-9]*"]


def test_gitlabs_job_starts_for_releases_only(repo):
    repo.tag("c++/v1.0.0")
    init(repo, "--workflow", "--repo", "https://gitlab.com/a/b")
    [rule] = yaml.safe_load((repo.path / ".gitlab-ci.yml").read_bytes())["release-notes"]["rules"]
    pattern = re.fullmatch(r"\$CI_COMMIT_TAG =~ /((?:\\.|[^/])+)/", rule["if"])[1]
    tags = ["v1.2.0", "c++/v1.1.0", "v1", "v1x2", "cc/v1.1.0"]
    assert [tag for tag in tags if re.search(pattern, tag)] == tags[:2]


def test_a_gitlab_ci_file_is_kept(repo):
    mine = repo.write(".gitlab-ci.yml", "test: {script: [make]}")
    result = call(repo, "init", "--offline", "--workflow", "--repo", "https://gitlab.com/a/b")
    assert mine.read_text() == "test: {script: [make]}"
    assert "include: [.gitlab/release-notes.yml]" in result.stderr
    assert (repo.path / ".gitlab/release-notes.yml").is_file()


def test_action_is_only_for_github(repo):
    asked = "--action", "a/relnotes@v1", "--repo", "https://gitlab.com/a/b"
    assert call(repo, "init", "--offline", *asked).exit_code == 2


def test_a_package_is_where_its_manifest_names_it(repo):
    names = {
        "examples/book": "@lab/example-book",
        "book": "book-server",
        "packages/book": "@lab/book",
        "tools/make": "@lab/builder",
        "node_modules/builder": "@lab/builder",
    }
    files = {f"{folder}/package.json": json.dumps({"name": name}) for folder, name in names.items()}
    repo.commit("Add the packages", files | {"template/package.json": "{{ name }}"})
    for name in ("book", "example-book", "builder", "gone"):
        repo.tag(f"@lab/{name}@1.0.0")
    assert {name: one["paths"] for name, one in init(repo)["packages"].items()} == {
        "book": ["packages/book"],
        "builder": ["tools/make"],
        "example-book": ["examples/book"],
    }


@pytest.mark.parametrize(
    ("tag", "author"),
    [
        ("pre-commit.ci", "Ann"),
        ("Weblate", "weblate[bot]"),
        ("ISSUE #120", "Ann"),
        ("SHOP-1234", "Ann"),
        ("size/L", "Ann"),
        ("Code Coverage", "Ann"),
    ],
)
def test_what_is_no_part_of_the_project_makes_no_section(repo, tag, author):
    for number in range(4):
        repo.commit(f"[{tag}] x{number}", author=author)
    assert "sections" not in init(repo)


@pytest.mark.parametrize("tag", ["I/O", "P/Q", "status-bar", "Model 300"])
def test_a_part_that_only_looks_like_a_state_or_a_ticket_makes_one(repo, tag):
    repo.commits(*(f"[{tag}] x{number}" for number in range(4)))
    assert init(repo)["sections"][0]["id"] == tag


def test_a_bots_titles_choose_no_preset(repo):
    for number in range(4):
        repo.commit(f"build(deps): bump x{number}", author="dependabot[bot]")
    repo.commit("Add a\n\nCo-authored-by: Ann <ann@example.invalid>")
    assert init(repo)["extends"] == "base"


def test_titles_say_more_than_the_owner(repo):
    repo.commits("feat: a", "fix: b")
    assert init(repo, "--repo", "PaddlePaddle/x")["extends"] == "conventional"


def test_the_only_label_does_not_get_every_folder(repo):
    for number in range(8):
        repo.commit(f"[web] x{number}", [f"src/web/{number}"])
    for number in range(9):
        repo.commit(f"y{number}", [f"src/core/{number}"])
    assert init(repo)["guess"]["rules"][0]["paths"] == ["src/web"]


@pytest.mark.parametrize(
    ("titles", "files", "languages"),
    [
        (["Add a"], {"README.md": "[简体中文](https://example.org) A tool."}, ["en"]),
        (["Add a"], {"README.zh-CN.md": ""}, ["en", "zh"]),
        (["Add a"], {"README.md": "这是一个生成发布说明的工具。"}, ["zh", "en"]),
        (["新增导出", "修复崩溃", "更新文档", "优化启动"], {}, ["zh"]),
        (["機能を追加", "不具合を修正", "文書を更新"], {}, ["en"]),
        (["Add a"], {".github/release.yml": "changelog: {exclude: {labels: [x]}}"}, ["en"]),
    ],
)
def test_the_languages_are_the_projects(repo, titles, files, languages):
    repo.commits(*titles)
    for name, text in files.items():
        repo.write(name, text)
    assert init(repo)["languages"] == languages


def test_it_overwrites_nothing(repo):
    mine = repo.write(".relnotes.yaml", "layout: flat")
    assert call(repo, "init", "--offline").exit_code == 1
    assert call(repo, "init", "--offline", "--workflow").exit_code == 0
    assert mine.read_text() == "layout: flat"
    assert (repo.path / ".relnotes.yml").exists() is False


def test_a_repository_with_no_commit(empty):
    assert init(empty)["extends"] == "base"
