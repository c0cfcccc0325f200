"""The composite action's own shell steps, run as a runner would run them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.builder import REMOTE, git
from tests.support.checks import needs_posix
from tests.support.github import TOKEN

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
SCRIPTS = [step for step in ACTION["runs"]["steps"] if "run" in step]
WORKFLOWS = [ROOT / "templates/workflow.yml", *(ROOT / ".github/workflows").glob("*.yml")]
pytestmark = needs_posix

TAG = "v1.1.0+$(touch${IFS}pwned)"


@pytest.fixture
def runner(repo, github, tmp_path):
    repo.commit("git (#1)")
    repo.tag(TAG, message="Made a day later", zone="+1400")
    github.pull(1, "::error::x ##[error]y", ["op"])
    github.tags.add(TAG)
    return Runner(repo, tmp_path / "runner")


class Runner:
    def __init__(self, repo, temp):
        self.repo, self.temp, self.work = repo, temp, temp / "work"
        self.work.mkdir(parents=True)

    def check_out(self, depth):
        """As actions/checkout does, which leaves the pushed tag lightweight."""
        git(self.work, "init", "-q")
        git(self.work, "remote", "add", "origin", REMOTE)
        git(self.work, "config", f"url.{self.repo.path.as_uri()}.insteadOf", REMOTE)
        if not depth:
            everything = ["+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"]
            git(self.work, "fetch", "-q", "origin", *everything)
        shallow = [f"--depth={depth}"] if depth else []
        pushed = f"+{self.repo.id(TAG)}:refs/tags/{TAG}"
        git(self.work, "fetch", "-q", "--no-tags", *shallow, "origin", pushed)
        git(self.work, "checkout", "-q", f"refs/tags/{TAG}")

    def run(self, *, install=False, **inputs):
        values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
        values |= {f"inputs.{name}": value for name, value in {"token": TOKEN, **inputs}.items()}
        values["steps.python.outputs.python-path"] = sys.executable
        env = {k: v for k, v in os.environ.items() if k != "GITHUB_TOKEN"} | {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_REF": f"refs/tags/{TAG}",
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
        }
        if not install:
            (self.temp / "relnotes").symlink_to(sys.prefix)
        log = ""
        for step in SCRIPTS if install else SCRIPTS[1:]:
            own = {name: values[text.strip("${} ")] for name, text in step.get("env", {}).items()}
            bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(
                bash, cwd=self.work, env=env | own, capture_output=True, check=False
            )
            log += (done.stdout + done.stderr).decode()
            if done.returncode:
                break
        return done.returncode, log

    def outputs(self):
        return dict(line.split("=", 1) for line in (self.temp / "output").read_text().splitlines())


@pytest.mark.parametrize("depth", [0, 1])
def test_a_tag_push_makes_a_draft_a_summary_and_outputs(runner, github, depth):
    runner.check_out(depth)
    code, log = runner.run()
    assert code == 0, log
    (draft,) = github.releases
    notes = Path(runner.outputs()["notes"]).read_text(encoding="utf-8")
    assert (draft["tag_name"], draft["draft"], runner.outputs()["url"]) == (
        TAG,
        True,
        draft["html_url"],
    )
    assert notes in draft["body"]
    assert (runner.temp / "summary").read_text(encoding="utf-8") == notes
    assert git(runner.work, "cat-file", "-t", f"refs/tags/{TAG}") == "tag"
    assert not re.search(r"^\s*::|##\[|SECRET", log, re.MULTILINE)
    assert not (runner.work / "pwned").exists()


def test_the_inputs(runner, github):
    runner.check_out(0)
    assert runner.run(publish="none", lang="en", range=f"v1.0.0..{TAG}", strict="true")[0] == 0
    assert (github.releases, runner.outputs()["url"]) == ([], "")
    assert "### Op fixes" in (runner.temp / "summary").read_text(encoding="utf-8")


def test_a_failure_fails_the_step(runner):
    runner.check_out(0)
    code, log = runner.run(token="wrong")
    assert (code, "rejects the token" in log) == (1, True)


def test_a_summary_is_cut_to_its_limit(runner):
    runner.check_out(0)
    (runner.work / "long.j2").write_text("{% for _ in range(99999) %}A line of text\n{% endfor %}")
    (runner.work / ".relnotes.yml").write_text("template: long.j2")
    assert runner.run(publish="none")[0] == 0
    summary = (runner.temp / "summary").read_bytes()
    assert 900_000 < len(summary) < 2**20
    assert summary.endswith("A line of text\n\n…\n".encode())


def test_the_install_step(runner, github):
    if not os.environ.get("RELNOTES_TEST_INSTALL"):
        pytest.skip("it downloads packages; set RELNOTES_TEST_INSTALL")
    runner.check_out(0)
    code, log = runner.run(install=True, publish="final")
    assert code == 0, log
    assert github.releases[0]["draft"] is False


def test_no_expression_stands_in_shell_text():
    jobs = (job for path in WORKFLOWS for job in yaml.safe_load(path.read_bytes())["jobs"].values())
    steps = [*SCRIPTS, *(step for job in jobs for step in job["steps"])]
    assert [step for step in steps if "${{" in step.get("run", "")] == []


def test_actionlint_and_shellcheck_pass(program):
    commands = [([program("actionlint"), *WORKFLOWS], "")]
    commands += [([program("shellcheck"), "--shell=bash", "-"], step["run"]) for step in SCRIPTS]
    for command, script in commands:
        done = subprocess.run(
            command, input=script.encode(), cwd=ROOT, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stdout.decode()
