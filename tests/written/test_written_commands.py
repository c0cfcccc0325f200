"""Written notes through `publish` and `changelog`."""

import pytest

from relnotes.commands.publish_limit import BodyLimit, render_within_limit
from relnotes.errors import RelnotesError
from relnotes.written.marks import mark_unreviewed
from tests.support.checks import Rendered, call
from tests.support.written import PULL, save, written

OTHER = "[#1](https://github.com/other/project/pull/1)"


@pytest.fixture
def forge(github):
    for number in (1, 2, 3):
        github.pull(number, f"Title {number}", [])
    github.tags.add("v1.1.0")
    return github


def test_publish(repo, forge):
    save(repo, "# Eager\n\n- Slices #2")
    call(repo, "publish")
    assert "up to date" in call(repo, "publish").stderr
    assert Rendered(forge.releases[0]["body"]).items() == ["Slices #2"]


@pytest.mark.parametrize(("edit", "code"), [("Slices", 1), ("Fast slices", 0)])
def test_a_final_release_waits_for_an_edit_of_a_models_text(repo, forge, edit, code):
    save(repo, f"- {mark_unreviewed('Slices #2').replace('Slices', edit)}")
    assert call(repo, "publish", "--final").exit_code == code


def test_publish_drops_a_fold_that_is_too_long(repo, forge):
    save(repo, f"- Slices #2\n# Inner <!-- fold -->\n- {'long ' * 26_000} #1")
    assert "1 entry did not fit" in call(repo, "publish").stderr
    assert Rendered(forge.releases[0]["body"]).items() == ["Slices #2"]


def within(release, size):
    return render_within_limit(release, BodyLimit(size, is_in_bytes=True).allows)


def test_only_the_links_to_own_changes_go_first(repo):
    release = written(repo, f"- 切片 #2 #3, as in {OTHER}")
    whole, _ = within(release, 65_535)
    text, dropped = within(release, len(whole.encode()) - 1)
    assert f"切片 #2 #3, as in {OTHER}" in text
    assert PULL not in text
    assert dropped == 0


def test_folds_go_from_the_end_under_a_limit_in_bytes(repo):
    folds = [f"# F{n} <!-- fold -->\n- {'字' * 15_000} #{n}" for n in (1, 2)]
    text, dropped = within(written(repo, "\n".join(folds)), 65_535)
    assert "### F1" in text
    assert dropped == 1


@pytest.mark.parametrize("heading", ["# Open", "# No citation <!-- fold -->"])
def test_words_that_no_count_would_tell_of_are_never_cut(repo, heading):
    with pytest.raises(RelnotesError, match="no room"):
        within(written(repo, f"{heading}\n\n{'字' * 22_000}"), 65_535)


@pytest.mark.parametrize("preset", ["base", "keep-a-changelog", "github"])
@pytest.mark.parametrize("flags", [(), ("--all",)])
def test_changelog(repo, preset, flags):
    def changelog(*more):
        return call(repo, "changelog", "--offline", "--preset", preset, *flags, *more).exit_code

    text = "# v1.0.0\n\n- Slices #2\n\n## [2.0.0] - 2024-01-01\n\n# Unreleased\n\nSoon."
    save(repo, text, "fold")
    assert changelog() == 0
    first = (repo.path / "CHANGELOG.md").read_text()
    assert first.count("Slices") == 1
    assert changelog() == 0
    assert (repo.path / "CHANGELOG.md").read_text() == first
    assert changelog("--check") == 0
    save(repo, text.replace("Soon", "Later"), "fold")
    assert changelog("--check") == 1
    assert changelog() == 0
    repo.release("v1.2.0", "fix: more (#9)")
    assert changelog() == 0
    last = (repo.path / "CHANGELOG.md").read_text()
    assert last.index("#9" if preset != "github" else "pull/9") < last.index("Slices")
    assert "Soon" not in last
