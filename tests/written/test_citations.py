"""What cites a change, and what is only text."""

import pytest

import relnotes
from tests.support.builder import History
from tests.support.written import PULL, page, written


def cited(release):
    return [number for bullet in release.bullets for number in bullet.prs]


@pytest.mark.parametrize(
    "text",
    [
        *("#2", "(#2)", "（＃2）", "见#2。", "PR#2", "[#2]", "**#2**", "acme/widget#2", "fixes #2"),
        *(f"{PULL}/2", f"<{PULL}/2>", f"{PULL}/2/files", f"{PULL}/2.", f"[words]({PULL}/2)"),
        *(f"[it][a]\n\n[a]: {PULL}/2", "http://www.github.com/ACME/widget/pull/2"),
    ],
)
def test_a_citation(repo, text):
    release = written(repo, f"- Slices {text}")
    assert cited(release) == [2]
    assert any("/pull/2" in link for link in page(release).links)


@pytest.mark.parametrize(
    "text",
    [
        *("`#2`", "\\#2", "&#2;", "C#2", "#2x", "#2.5", "other/project#2", "<!-- #2 -->"),
        *("deadbeef", "fixes #99", "wow!99", "https://example.invalid/#2", f"![a]({PULL}/2)"),
        "[#2](https://github.com/acme/widget/issues/2)",
        "https://github.com/other/project/pull/2",
        "https://gitee.com/acme/widget/pulls/2",
        "\n\n  ```\n  #2\n  ```",
    ],
)
def test_no_citation(repo, text):
    release = written(repo, f"- Slices {text}")
    assert cited(release) == []
    assert release.warnings == ()
    assert text in relnotes.render(release)


@pytest.mark.parametrize("form", ["{:.7}", "{}", "https://github.com/acme/widget/commit/{}"])
def test_a_commit_cites_its_pr(repo, form):
    assert cited(written(repo, f"- Leak {form.format(repo.id('v1.1.0'))}")) == [3]


def test_the_words_around_a_citation_stay(repo):
    assert page(written(repo, "- See PR#2, at last! ＃1")).items() == ["See PR#2, at last! #1"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("!2", [2]),
        ("https://gitlab.com/acme/widget/-/merge_requests/2", [2]),
        ("#2", []),
        ("https://gitlab.com/acme/widget/-/issues/2", []),
    ],
)
def test_on_gitlab_a_number_sign_is_an_issue(tmp_path, text, numbers):
    repo = History(tmp_path / "lab", remote="https://gitlab.com/acme/widget.git")
    repo.release("v1.0.0")
    repo.branch("topic")
    repo.commit("Slice", on="topic")
    repo.merge("topic", "Merge branch 'topic' into 'main'\n\nSee merge request acme/widget!2")
    repo.tag("v1.1.0")
    release = written(repo, f"- Slices {text}")
    assert cited(release) == numbers
    assert ("merge_requests/2" in relnotes.render(release)) is bool(numbers)


def test_a_pr_of_another_release_is_told_with_its_tag(repo):
    repo.release("v1.2.0", "Later (#7)")
    (warning,) = written(repo, "# A\n\n- Early #7").warnings
    assert "v1.1.0.en.md:6: #7 is not in this release: it came out in v1.2.0" in warning


def test_an_unknown_pr_is_kept_with_a_warning(repo):
    release = written(repo, "- Typo #77")
    assert page(release).items() == ["Typo #77"]
    assert "nor in any that is tagged" in release.warnings[0]


def test_one_pr_on_two_bullets(repo):
    assert cited(written(repo, "- One #1\n- Two #1\n    - Inner #2\n- None")) == [1, 1, 2]
