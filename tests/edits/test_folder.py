import pytest

from tests.support.checks import call, titles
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
