"""What makes a short run quick must change no byte of it."""

import os
import subprocess
import sys
from dataclasses import FrozenInstanceError, field, replace

import pytest

import relnotes
from relnotes.files import read_text
from relnotes.frozen import Frozen
from relnotes.resources import PRESETS, TEMPLATES
from relnotes.settings.parsed import ENDING, dump_parsed, read_parsed
from relnotes.settings.yaml_source import read_yaml
from tests.support.checks import run

HAS_SPARE_CORE = sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


@pytest.fixture
def repo(repo):
    repo.commits("[op] Fuse `add` (#1)", "bump version", "修复 crash (#2)")
    return repo


def python(code, cwd=None):
    done = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def notes_after(setup, repo):
    """The notes, and whether the first process had to load Jinja."""
    *notes, has_jinja = python(
        f"import os, sys\n{setup}\nfrom relnotes.cli.main import main\n"
        "main(['--offline'], standalone_mode=False)\nprint('jinja2' in sys.modules)",
        repo.path,
    ).splitlines(keepends=True)
    return "".join(notes), has_jinja.strip() == "True"


@pytest.mark.parametrize("format_", ["markdown", "html", "rst", "text"])
def test_the_command_prints_what_the_library_renders(repo, format_):
    printed = run("--offline", "--format", format_, cwd=repo.path).stdout
    assert printed == relnotes.render(repo.notes(), format_)


def test_a_spare_core_renders(repo):
    assert notes_after("", repo) == (relnotes.render(repo.notes()), not HAS_SPARE_CORE)


@pytest.mark.parametrize(
    "fault",
    [
        "os.sched_getaffinity = lambda _: {0}",
        "def refuse(): raise OSError\nos.fork = refuse",
        "getattr(os, 'register_at_fork', dict)(after_in_child=lambda: os._exit(9))",
        "import relnotes.cli.startup as startup; startup._MOST_TO_SEND = 1",
    ],
)
def test_without_the_other_process_it_renders_here(repo, fault):
    assert notes_after(fault, repo) == (relnotes.render(repo.notes()), True)


def test_only_a_users_template_reads_what_is_left_out(repo):
    assert [p for p in TEMPLATES.rglob("*.j2") if "left_out" in p.read_text(encoding="utf-8")] == []
    repo.write("own.j2", "{{ release.left_out[0].title }} {{ language_name }}")
    assert run("--offline", "--template", "own.j2", cwd=repo.path).stdout == "bump version 中文\n"


def test_a_templates_fault_is_reported_from_here(repo):
    repo.write("own.j2", "\n{{ relase }}")
    done = run("--offline", "--template", "own.j2", cwd=repo.path)
    assert (done.returncode, done.stderr.count("own.j2:2")) == (2, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/stdin and a POSIX shell")
@pytest.mark.parametrize(
    ("script", "status", "says"),
    [
        ("echo '{{ nope }}' | \"$@\" --template /dev/stdin", 2, "'nope' is undefined"),
        ("trap '' CHLD; exec \"$@\"", 0, "Fuse"),
        ('"$@" >&-', 0, "entries"),
        ('"$@" 2>&-', 0, "Fuse"),
        ('"$@" <&-', 0, "Fuse"),
    ],
)
def test_what_a_shell_hands_down(repo, script, status, says):
    command = ["bash", "-c", script, "bash", sys.executable, "-m", "relnotes", "--offline"]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, check=False)
    assert (done.returncode, says in (done.stdout + done.stderr).decode()) == (status, True)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts /proc/self/fd")
def test_a_failed_call_of_the_library_leaves_no_git_behind(repo):
    printed = python(
        "import os, relnotes\nkept = []\nfor _ in range(3):\n"
        "    try: relnotes.generate(offline=True, config='nope.yml')\n"
        "    except relnotes.UsageError as error: kept.append(error)\n"
        "    print(len(os.listdir('/proc/self/fd')))",
        repo.path,
    )
    assert len(set(printed.split())) == 1


def test_a_lazy_package_is_whole_once_a_name_is_asked_for():
    printed = python(
        "import sys\nfrom relnotes.cli.packages import import_lazily\n"
        "import_lazily('git', 'gitdb')\nimport git.cmd\nprint('git.repo' in sys.modules)\n"
        "from git import Git, Repo\nprint('git.repo' in sys.modules, Git is git.cmd.Git)"
    )
    assert printed.split() == ["False", "True", "True"]


def test_a_frozen_class_is_a_frozen_dataclass():
    class Box(Frozen):
        size: int
        colour: str = "red"
        things: list[str] = field(default_factory=list)

    box = Box(size=1)
    assert vars(replace(box, colour="blue")) == {"size": 1, "colour": "blue", "things": []}
    assert box.things is not Box(size=1).things
    with pytest.raises(FrozenInstanceError):
        box.size = 2
    with pytest.raises(TypeError, match="needs size"):
        Box()
    with pytest.raises(TypeError, match="has no weight"):
        Box(size=1, weight=2)


@pytest.mark.parametrize("preset", sorted(PRESETS.glob("*.yml")), ids=lambda path: path.stem)
def test_a_parsed_preset_is_its_yaml_until_that_changes(preset, tmp_path):
    text, copy = read_text(preset), tmp_path / preset.name
    assert read_parsed(copy, text, "here") is None
    copy.with_suffix(ENDING).write_text(dump_parsed(text, read_yaml(text, "", is_ours=True)))
    assert read_parsed(copy, text, "here") == read_yaml(text, "here", is_ours=True)
    assert read_parsed(copy, f"{text}layout: flat\n", "here") is None
    copy.with_suffix(ENDING).write_text("[")
    assert read_parsed(copy, text, "here") is None
