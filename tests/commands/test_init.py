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


def test_a_workflow_for_a_project_on_another_forge_gets_a_warning(repo):
    said = call(repo, "init", "--offline", "--workflow", "--repo", "https://gitee.com/a/b").stderr
    assert "that workflow is for GitHub, and this project is on Gitee" in said


def test_it_overwrites_nothing(repo):
    mine = repo.write(".relnotes.yaml", "layout: flat")
    assert call(repo, "init", "--offline").exit_code == 1
    assert call(repo, "init", "--offline", "--workflow").exit_code == 0
    assert mine.read_text() == "layout: flat"
    assert (repo.path / ".relnotes.yml").exists() is False


def test_a_repository_with_no_commit(empty):
    assert init(empty)["extends"] == "base"
