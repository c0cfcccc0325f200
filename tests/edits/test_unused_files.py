"""A file that seems meant for a release is used, or named in a warning."""

import pytest


@pytest.mark.parametrize("name", ["v1.1.0.cn.md", "v1.1.0.md.md", "v1.1.0/notes.md"])
def test_a_misnamed_file(repo, name):
    repo.release("v1.1.0")
    repo.write(f".relnotes/{name}", "Faster.\n")
    [warning] = repo.notes().warnings
    assert f"{name} is not used" in warning


@pytest.mark.parametrize("name", ["v1.1.0.zh-CN.md", "v1.1.0.ja.md", "v1.1.0/shot.png"])
def test_a_file_that_is_in_order(repo, name):
    repo.release("v1.1.0")
    repo.write(f".relnotes/{name}", "Faster.\n")
    assert not repo.notes().warnings


@pytest.mark.parametrize(("final", "warnings"), [("Faster.", 1), ("更快了。", 0)])
def test_a_plain_file_rewrites_only_its_own_language(repo, final, warnings):
    repo.release("v1.1.0-rc1")
    repo.release("v1.1.0")
    repo.write(".relnotes/v1.1.0-rc1.zh.md", "更快。\n")
    repo.write(".relnotes/v1.1.0.md", final)
    assert sum("rc1.zh.md is not used" in text for text in repo.notes().warnings) == warnings
