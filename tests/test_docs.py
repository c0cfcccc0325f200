"""What the docs show is what the product does."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import relnotes
from relnotes.cli.main import load_command, main
from scripts import config_reference

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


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


def test_every_option_is_documented():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    commands = (main, *map(load_command, main.commands))
    flags = {max(p.opts, key=len) for c in commands for p in c.params if p.opts[0][0] == "-"}
    assert {flag for flag in flags if f"`{flag}" not in text} == set()


@pytest.mark.parametrize(
    "config",
    [
        x
        for page in ("config", "conventions", "digest")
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
    links = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_walk_through_a_release(tmp_path):
    subprocess.run(
        [sys.executable, ROOT / "scripts/demo.py", tmp_path], capture_output=True, check=True
    )
    (tmp_path / ".relnotes").mkdir()
    for name, kind in (("v1.1.0.yml", "yaml"), ("v1.1.0.en.md", "markdown")):
        (tmp_path / ".relnotes" / name).write_text(
            examples("docs/editing.md", kind)[0], encoding="utf-8"
        )
    release = relnotes.generate("v1.1.0", repo_dir=tmp_path, offline=True, lang="en", strict=True)
    headings = re.findall(r"^#.*\n", relnotes.render(release), re.MULTILINE)
    assert "".join(headings) == examples("docs/editing.md", "text")[0]
