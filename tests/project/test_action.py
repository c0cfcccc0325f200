"""The action, the workflows and the recipes, their shell steps run as a runner would run them."""

import os
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.builder import REMOTE, git
from tests.support.checks import needs_posix
from tests.support.github import TOKEN
from tests.support.workflows import starts

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
SCRIPTS = [step for step in ACTION["runs"]["steps"] if "run" in step]
WORKFLOWS = [ROOT / "templates/workflow.yml", *(ROOT / ".github/workflows").glob("*.yml")]
RECIPES = re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"))
LINT_RECIPE, GITLAB_RECIPE, GITEA_RECIPE = RECIPES
pytestmark = needs_posix

TAG = "v1.1.0+$(touch${IFS}pwned)"

# As setup-python's build behaves outside /opt/hostedtoolcache.
NEEDS_LIBRARY = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in
  *::*) echo "an empty entry loads libraries from the checkout"; exit 1 ;;
  *":{folder}/lib:"*) exec "{program}" "$@" ;;
esac
echo "error while loading shared libraries: libpython3.12.so.1.0" >&2
exit 127
"""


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

    def wrap(self, name, program):
        """Return a program that starts only where it finds the library of the runner's Python."""
        path = self.temp / name
        path.parent.mkdir(parents=True)
        path.write_text(NEEDS_LIBRARY.format(folder=self.temp / "python", program=program))
        path.chmod(0o755)
        return str(path)

    def run(self, *, install=False, action_path=ROOT, **inputs):
        values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
        values |= {f"inputs.{name}": value for name, value in {"token": TOKEN, **inputs}.items()}
        values["steps.python.outputs.python-path"] = self.wrap("python/bin/python", sys.executable)
        values["inputs.token == github.token"] = "false" if "token" in inputs else "true"
        env = {k: v for k, v in os.environ.items() if k != "GITHUB_TOKEN"} | {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(action_path),
            "GITHUB_REF": f"refs/tags/{TAG}",
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
        }
        if not install:
            self.wrap("relnotes/bin/relnotes", Path(sys.prefix, "bin/relnotes"))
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


@pytest.mark.parametrize(
    ("inputs", "is_said"),
    [({"publish": "final"}, True), ({"publish": "final", "token": TOKEN}, False), ({}, False)],
)
def test_it_says_when_no_release_workflow_will_start(runner, inputs, is_said):
    runner.check_out(0)
    code, log = runner.run(**inputs)
    assert code == 0, log
    assert ("starts no 'on: release' workflow" in log) is is_said


@pytest.fixture
def downloads():
    if not os.environ.get("RELNOTES_TEST_INSTALL"):
        pytest.skip("it downloads packages; set RELNOTES_TEST_INSTALL")


def test_the_install_step(runner, github, downloads):
    runner.check_out(0)
    code, log = runner.run(install=True, publish="final")
    assert code == 0, log
    assert github.releases[0]["draft"] is False


def test_a_package_with_another_hash_is_refused(runner, tmp_path, downloads):
    copy = tmp_path / "action"
    (copy / "scripts").mkdir(parents=True)
    (copy / "scripts/install-locked").write_bytes((ROOT / "scripts/install-locked").read_bytes())
    (copy / "requirements.lock").write_text(f"mdurl==0.1.2 --hash=sha256:{'0' * 64}")
    code, log = runner.run(install=True, action_path=copy)
    assert code != 0
    assert "DO NOT MATCH THE HASHES" in log


def steps_of(workflow):
    steps = []
    for job in yaml.safe_load(workflow)["jobs"].values():
        steps += job["steps"]
    return steps


def gitea_scripts():
    """The Gitea recipe's shell steps between the checkout and relnotes."""
    return [step["run"] for step in steps_of(GITEA_RECIPE) if "run" in step and "if" not in step]


def gitlab_script():
    return "\n".join(yaml.safe_load(GITLAB_RECIPE)[".relnotes"]["before_script"])


def test_the_gitea_recipe_keeps_the_tags_date_and_message(runner):
    runner.check_out(0)
    for script in gitea_scripts():
        if "RELNOTES_URL" not in script:
            subprocess.run(["bash", "-ec", script], cwd=runner.work, check=True)
    ref = f"refs/tags/{TAG}"
    assert git(runner.work, "cat-file", "-p", ref) == runner.repo.git("cat-file", "-p", ref)


def test_the_gitea_and_gitlab_recipes_install_alike():
    assert gitea_scripts()[-1].strip() == gitlab_script()


def test_the_recipes_install_the_locked_packages(tmp_path, downloads):
    script = gitlab_script().replace("/tmp/", f"{tmp_path}/")
    script = script.replace("RELNOTES_URL", ROOT.as_uri())
    script = script.replace("RELNOTES_COMMIT", git(ROOT, "rev-parse", "HEAD"))
    env = os.environ | {"PYTHON": sys.executable}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=env, check=True)
    freeze = [tmp_path / "relnotes/bin/python", "-I", "-m", "pip", "freeze", "--exclude=relnotes"]
    installed = {}
    for line in subprocess.check_output(freeze, text=True).splitlines():
        name, version = line.split("==")
        installed[canonicalize_name(name)] = version
    assert "hatchling" in installed
    assert installed.items() <= locked_versions().items()


def lock_lines():
    text = (ROOT / "requirements.lock").read_text(encoding="utf-8").replace("\\\n", "")
    return [line for line in text.splitlines() if not line.lstrip().startswith("#")]


def locked_versions():
    return dict(line.split()[0].split("==") for line in lock_lines())


def declared_requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return project["build-system"]["requires"] + project["project"]["dependencies"]


@pytest.mark.parametrize("text", declared_requirements())
def test_the_lock_agrees_with_pyproject(text):
    requirement = Requirement(text)
    locked = locked_versions()
    assert canonicalize_name(requirement.name) in locked, "make lock"
    assert locked[canonicalize_name(requirement.name)] in requirement.specifier, "make lock"
    for extra in requirement.extras:
        for needed in map(Requirement, metadata.requires(requirement.name)):
            if needed.marker and needed.marker.evaluate({"extra": extra}):
                assert canonicalize_name(needed.name) in locked, "make lock"


def test_the_lock_holds_only_versions_with_hashes():
    pinned = re.compile(r"[\w-]+==[\w.]+( ; [^-]+)?( +--hash=sha256:[0-9a-f]{64} ?)+")
    assert [line for line in lock_lines() if not pinned.fullmatch(line)] == []


def test_the_lock_names_no_index():
    assert "://" not in (ROOT / "requirements.lock").read_text(encoding="utf-8")


def test_each_action_is_named_by_its_commit():
    steps = list(ACTION["runs"]["steps"])
    for workflow in (LINT_RECIPE, GITEA_RECIPE, *map(Path.read_bytes, WORKFLOWS)):
        steps += steps_of(workflow)
    used = {step["uses"] for step in steps if "uses" in step}
    unpinned = {name for name in used if not re.search(r"@[0-9a-f]{40}$", name)}
    assert unpinned == {"./", "OWNER/relnotes@REF"}


RELEASE_TAGS = ["v1.2.3", "1.2.3", "v10.0", "v1.2.3-rc.1", "2025.08.1"]
OTHER_TAGS = ["v1", "1", "vendor-x", "nightly"]


@pytest.mark.parametrize(
    "workflow",
    [
        (ROOT / "templates/workflow.yml").read_bytes(),
        (ROOT / ".github/workflows/release.yml").read_bytes(),
        GITEA_RECIPE,
    ],
    ids=["template", "own", "gitea"],
)
def test_only_a_releases_tag_starts_the_workflow(workflow):
    parsed = yaml.safe_load(workflow)
    assert [tag for tag in RELEASE_TAGS + OTHER_TAGS if starts(parsed, tag)] == RELEASE_TAGS


def test_only_a_releases_tag_offers_the_gitlab_job():
    (rule,) = yaml.safe_load(GITLAB_RECIPE)["release-notes"]["rules"]
    pattern = rule["if"].partition(" =~ ")[2].strip("/")
    assert [tag for tag in RELEASE_TAGS + OTHER_TAGS if re.search(pattern, tag)] == RELEASE_TAGS


def test_no_expression_stands_in_shell_text():
    jobs = (job for path in WORKFLOWS for job in yaml.safe_load(path.read_bytes())["jobs"].values())
    steps = [*SCRIPTS, *(step for job in jobs for step in job["steps"])]
    assert [step for step in steps if "${{" in step.get("run", "")] == []


def test_actionlint_and_shellcheck_pass(program):
    commands = [([program("actionlint"), *WORKFLOWS], "")]
    commands += [([program("actionlint"), "-"], recipe) for recipe in (LINT_RECIPE, GITEA_RECIPE)]
    scripts = [step["run"] for step in SCRIPTS]
    scripts += [gitlab_script(), (ROOT / "scripts/install-locked").read_text(encoding="utf-8")]
    commands += [([program("shellcheck"), "--shell=bash", "-"], script) for script in scripts]
    for command, script in commands:
        done = subprocess.run(
            command, input=script.encode(), cwd=ROOT, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stdout.decode()
