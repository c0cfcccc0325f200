import dataclasses

import pytest

import relnotes


def test_the_model_is_frozen_and_the_library_is_silent(repo, capfd):
    repo.commit("[op] A (#1)")
    release = repo.notes()
    assert isinstance(release, relnotes.Release)
    assert {release, repo.notes()} == {release}
    with pytest.raises(dataclasses.FrozenInstanceError):
        release.entries[0].title = "B"
    assert "A" in relnotes.render(release)
    assert capfd.readouterr() == ("", "")


def test_every_public_name_exists():
    assert [getattr(relnotes, name).__name__ for name in relnotes.__all__] == relnotes.__all__


def test_a_wrong_option_is_refused(repo):
    with pytest.raises(TypeError, match="did you mean 'layout'"):
        repo.notes(layuot="flat")
    with pytest.raises(relnotes.UsageError, match="did you mean 'show'"):
        repo.notes(guess="shown")
    with pytest.raises(relnotes.UsageError, match="did you mean 'json'"):
        relnotes.render(repo.notes(), "jsn")
