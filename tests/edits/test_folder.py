from concurrent.futures import ThreadPoolExecutor

import pytest

from relnotes.cli.common import open_run
from relnotes.pipeline.ranges import find_range
from tests.support.checks import call, run, titles
from tests.support.editing import edited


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
    assert titles(repo.notes()) == ["Mine"]
    assert repo.notes("v1.1.0").warnings == ()
    repo.tag("v1.2.0")
    repo.commit("Six (#6)")
    assert titles(repo.notes("v1.2.0")) == ["Mine"]
    assert repo.notes().warnings == ()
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
    assert titles(release) == ["Seven", "Six", "Mine"]
    assert release.name == {}
    assert release.highlights == {"*": "Words"}
    assert repo.notes("v1.1.0").highlights == {}


def stored(repo):
    return sorted(path.name for path in (repo.path / ".relnotes").iterdir())


@pytest.mark.parametrize(
    "args", [["nosuch"], ["v1.0.0..v1.1.0"], ["v1.1.0..HEAD~1"], ["--strict"]], ids=str
)
def test_only_the_coming_release_takes_the_unreleased_files(repo, args):
    repo.commits("Five (#5)", "Six (#6)")
    repo.write(".relnotes/unreleased.yml", "99: {title: Not there}")
    run("edit", *args, "--name", "v1.1.1", "--offline", cwd=repo.path)
    assert "unreleased.yml" in stored(repo)


def test_a_name_for_the_coming_release_renames_its_files(repo):
    repo.commit("Five (#5)")
    repo.write(".relnotes/unreleased.md", "Words")
    call(repo, "edit", "--name", "v1.2.0", "--offline")
    assert stored(repo) == ["v1.2.0.md", "v1.2.0.yml"]


def test_one_refused_renaming_stops_them_all(repo):
    repo.commit("Five (#5)")
    names = ["unreleased.md", "unreleased.yml", "v1.2.0.yml"]
    for name in names:
        repo.write(f".relnotes/{name}", "")
    assert "merge them" in run("edit", "--name", "v1.2.0", "--offline", cwd=repo.path).stderr
    assert stored(repo) == names


@pytest.mark.parametrize(
    ("unused", "beside"),
    [
        ("v1.1.0.yml.txt", "v1.1.0.md"),
        ("v1.1.0.markdown", "v1.1.0.md"),
        ("v1.1.0.zh.md.txt", "v1.1.0.md"),
        ("v1.1.0", "v1.1.0.md"),
        ("1.1.0.md", "v1.1.0.md"),
        ("v1.1.0rc1.zh.md", "v1.1.0.en.md"),
    ],
)
def test_a_file_that_is_passed_over_gets_a_warning(repo, unused, beside):
    repo.write(f".relnotes/{unused}", "Lost")
    repo.write(f".relnotes/{beside}", "Used")
    [warning] = repo.notes().warnings
    assert f"{unused} is not used" in warning


@pytest.mark.parametrize(
    "name", ["v1.1.0.zh.mo", "v1.1.0.yml~", "v1.1.0.md.bak", "v1.0.0.txt", "v1.1.0rc1.en.md"]
)
def test_backups_and_other_releases_files_get_no_warning(repo, name):
    repo.write(f".relnotes/{name}", "Old")
    repo.write(".relnotes/v1.1.0.md", "Used")
    assert repo.notes().warnings == ()


def test_an_open_store_sees_files_come_and_go(repo):
    with open_run({"repo_dir": repo.path, "offline": True}) as workspace:
        resolved = find_range(workspace, "v1.1.0")
        repo.write(".relnotes/v1.1.0.md", "New")
        assert workspace.store.load(resolved).highlights == {"*": "New"}
        (repo.path / ".relnotes/v1.1.0.md").unlink()
        assert workspace.store.load(resolved).highlights == {}


def test_parallel_runs_append_each_comment_once(repo):
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(run, "edit", "--offline", cwd=repo.path) for _ in range(4)]
    assert [done.result().returncode for done in runs] == [0] * 4
    assert (repo.path / ".relnotes/v1.1.0.yml").read_text("utf-8").count('was: "Misc"') == 1
