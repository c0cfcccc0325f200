"""What the docs show is what the product does."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import relnotes
from relnotes.cli.main import load_command
from scripts import command_reference, config_reference
from tests.support.builder import REMOTE, git
from tests.support.checks import run
from tests.support.guide import GUIDES

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def sample(tmp_path):
    folder = tmp_path / "app"
    subprocess.run(
        [sys.executable, ROOT / "scripts/demo.py", folder], capture_output=True, check=True
    )
    return folder


@pytest.mark.parametrize("page", ["README.md", "README.zh.md"])
def test_the_readme_shows_the_demos_output(page):
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/demo.py"], capture_output=True, check=True
    )
    assert (
        examples(page, "console")[0] == f"$ relnotes v1.1.0\n{(done.stdout + done.stderr).decode()}"
    )


def test_the_table_of_config_keys_is_current():
    assert config_reference.PAGE.read_text(encoding="utf-8") == config_reference.page(), "make docs"


def test_the_reference_of_commands_is_current():
    text = command_reference.PAGE.read_text(encoding="utf-8")
    assert text == command_reference.page(), "make docs"


@pytest.mark.parametrize(
    "config",
    [
        x
        for page in ("config", "conventions", "digest", "forges")
        for x in examples(f"docs/{page}.md", "yaml")
    ],
)
def test_the_example_configs_load(repo, config):
    repo.write(".relnotes.yml", config)
    assert len(repo.notes().entries) == 1


@pytest.mark.parametrize("template", examples("docs/templates.md", "jinja"))
def test_the_example_templates_render(repo, template):
    assert "Start" in relnotes.render(repo.notes(), template=repo.write("t.j2", template))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, name


def test_the_walk_through_a_release(sample):
    (sample / ".relnotes").mkdir()
    for name, kind in (("v1.1.0.yml", "yaml"), ("v1.1.0.en.md", "markdown")):
        (sample / ".relnotes" / name).write_text(
            examples("docs/editing.md", kind)[0], encoding="utf-8"
        )
    release = relnotes.generate("v1.1.0", repo_dir=sample, offline=True, lang="en", strict=True)
    headings = re.findall(r"^#.*\n", relnotes.render(release), re.MULTILINE)
    assert "".join(headings) == examples("docs/editing.md", "text")[0]
    for name in ("notes.txt", "notes.rst"):
        assert run("v1.1.0", "--offline", "--lang", "en", "-o", name, cwd=sample).returncode == 0
        assert "###" not in (sample / name).read_text(encoding="utf-8")
        assert run("audit", name, "v1.1.0", "--offline", cwd=sample).returncode == 0


COMMANDS = {
    line.partition("  #")[0].strip()
    for page in PAGES
    if page not in GUIDES.values()  # test_guide.py runs theirs in order, and `review` with them.
    for example in examples(page, "sh")
    for line in example.splitlines()
    if line.startswith("relnotes") and not re.search(r"[|]|--(?:writer|endpoint|answer)", line)
    if not line.startswith("relnotes review")
}
# The sample is too small to learn from, the audited notes lack changes, and it has no changelog.
FINDS_SOMETHING = ("relnotes learn", "relnotes audit", "relnotes changelog --check")


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_the_example_commands_run(sample, github, monkeypatch, command):
    git(sample, "remote", "set-url", "origin", REMOTE)
    git(sample, "commit", "--allow-empty", "-m", "Fix it (#123)", "--author", "some-login <s@h>")
    git(sample, "tag", "v1.2.0")
    for name in ("server", "client"):
        git(sample.parent, "clone", "-q", sample, name)
    github.pull(123, "Fix it", ["bug", "op"], author="some-login")
    github.tags.add("v1.2.0")
    issue = {"title": "2024.09.09~2024.09.23", "body": "- [ ] @dev", "comments": []}
    github.issue = issue
    if "--release" in command:
        github.release("v1.2.0", body="- Fixed #123", draft=True)
    files = {"rollup.json": json.dumps(issue), "pulls.json": "[]"}
    files |= dict.fromkeys(["notes.md", "notes.zh.md", "notes.en.md"], "- #13")
    files["reports/dev/2024.09.09~2024.09.23.md"] = "### Done\nIt"
    for name, text in files.items():
        (sample / name).parent.mkdir(parents=True, exist_ok=True)
        (sample / name).write_text(text, encoding="utf-8")
    event = {"pull_request": {"number": 123, "title": "[bug][op] Fix the swish kernel"}}
    (sample / "event.json").write_text(json.dumps(event), encoding="utf-8")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(sample / "event.json"))

    done = run(*shlex.split(command)[1:], cwd=sample)
    assert done.returncode == command.startswith(FINDS_SOMETHING), done.stderr


def test_the_python_example_runs(sample, monkeypatch):
    monkeypatch.chdir(sample)
    exec(examples("docs/api.md", "python")[0], names := {})
    assert "### 不兼容变更\n" in names["text"]


def test_the_architectures_example_prints_what_the_command_does(sample, monkeypatch, capsys):
    monkeypatch.chdir(sample)
    exec(examples("docs/architecture.md", "python")[0], {})
    done = run("v1.0.0..v1.1.0", "--offline", cwd=sample)
    assert capsys.readouterr().out.strip() == done.stdout.strip()


@pytest.mark.parametrize("recipe", examples("docs/ci.md", "yaml"))
def test_the_ci_recipes_are_yaml_and_call_real_commands(recipe):
    assert yaml.safe_load(recipe)
    calls = re.findall(r"relnotes ([a-z][^\]\n]*)", recipe.replace("relnotes &&", ""))
    for name, *args in map(shlex.split, calls):
        load_command(name).make_context(name, args)
    assert calls
