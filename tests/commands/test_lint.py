import json

import pytest

from tests.support.checks import call, run

FILLED = "### PR types\nBug fixes\n### PR changes\nOthers\n### Describe\nText"


def lint(repo, *args):
    return call(repo, "lint", "--lang", "en", *args)


@pytest.mark.parametrize(
    ("args", "missing"),
    [
        (["--title", "[op] Fuse add", "--label", "Bug"], []),
        (["--title", "Fuse add", "--label", "feature,system"], []),
        (["--title", "[op] Fix a crash"], ["type"]),
        (["--title", "[refactor] x y"], ["type", "component"]),
        (["--title", "[skip-changelog] x"], []),
        (["--title", "Fuse add", "--preset", "conventional"], ["type"]),
        (["--title", "ci: cache it", "--preset", "conventional"], []),
    ],
)
def test_the_labels_that_a_preset_demands(repo, args, missing):
    result = lint(repo, *args)
    assert [
        kind for kind in ("type", "component") if f"no {kind} label" in result.stderr
    ] == missing
    assert result.exit_code == bool(missing)


def test_it_shows_the_entry_that_the_notes_will_have(repo, github):
    github.pull(7, "【op】Fuse <add>", ["bug"], merged=False)
    shown = lint(repo, "--pr", 7).stdout
    repo.commit("x (#7)")
    github.pulls[7]["merged"] = True
    assert shown.startswith("### Op fixes and performance\n\n- [bug][op] Fuse")
    assert shown in call(repo, "--lang", "en").stdout
    assert "has no PR 8" in lint(repo, "--pr", 8).stderr


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (FILLED, None),
        (FILLED.replace("\n", "\r\n").encode("utf-16"), None),
        (FILLED.replace("Bug fixes", "<!-- Bug fixes -->"), 'Fill in "PR Types"'),
        (FILLED.replace("Bug fixes", "New feetures"), 'Did you mean "new features"'),
        (FILLED.removesuffix("Text"), 'Fill in "Description"'),
        (FILLED.replace("Text", "#### Why\nText"), None),
    ],
    ids=["filled", "UTF-16", "hint only", "misspelt", "no description", "inner heading"],
)
def test_paddle_demands_a_filled_template(repo, body, says):
    result = lint(
        repo, "--preset", "paddle", "--title", "Fix the pool", "--body-file", repo.write("b", body)
    )
    assert (result.exit_code, says in result.stderr if says else "error" not in result.stderr) == (
        bool(says),
        True,
    )


@pytest.mark.parametrize("title", ["fix", "Update.", "fix: bugs", "修复问题", ""])
def test_an_empty_title_gets_a_warning(repo, title):
    result = lint(repo, "--preset", "base", "--title", title)
    assert (result.exit_code, "tells a reader nothing" in result.stderr) == (0, True)
    assert lint(repo, "--preset", "base", "--title", title, "--strict").exit_code == 1


def test_the_event_of_ci_gets_annotations_in_the_chosen_language(tmp_path):
    pull = {
        "number": 7,
        "title": "x\n::error::y ##[error]",
        "labels": [{"name": "op"}],
        "body": None,
    }
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": pull}))
    env = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}
    done = run("lint", "--lang", "zh", cwd=tmp_path, env=env)
    (command,) = [line for line in done.stdout.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::error title=relnotes::此 PR 缺少类型标签")
    assert (done.returncode, "##[" in done.stdout + done.stderr) == (1, False)


def test_no_pr(repo):
    assert (lint(repo).exit_code, "--title" in lint(repo).stderr) == (2, True)
