"""A git that is too old, as a shell script in front of the real one."""

import os
import shutil

import pytest

from tests.support.checks import needs_posix, run

pytestmark = needs_posix

# git before 2.22 prints the placeholder as it is, which is what a doubled `%` does.
NO_TRAILER_KEYS = r"""for a; do shift; set -- "$@" "${a/\%(trailers/%%(trailers}"; done"""
NO_CONDITIONS = '[[ "$*" == *%\\(if* ]] && { echo "fatal: unknown field name" >&2; exit 128; }'


def run_with_git(repo, folder, version, behaviour):
    script = folder / "bin" / "git"
    script.parent.mkdir()
    script.write_text(
        f'#!/usr/bin/env bash\necho "$1" >>{folder}/calls\n'
        f'[ "$1" = version ] && exec echo git version {version}\n'
        f'{behaviour}\nexec {shutil.which("git")} "$@"\n'
    )
    script.chmod(0o755)
    repo.release("v1.1.0", "Fix a crash (#1)")
    path = f"{script.parent}{os.pathsep}{os.environ['PATH']}"
    return run("--offline", "--contributors", cwd=repo.path, env={"PATH": path})


@pytest.mark.parametrize(
    ("version", "behaviour"), [("2.21.0", NO_TRAILER_KEYS), ("2.9.5", NO_CONDITIONS)]
)
def test_an_old_git_gets_a_clear_error(repo, tmp_path, version, behaviour):
    done = run_with_git(repo, tmp_path, version, behaviour)
    assert done.returncode == 1
    assert f"git {version} is too old: relnotes needs git 2.22 or later" in done.stderr


def test_a_newer_gits_failure_is_not_blamed_on_its_age(repo, tmp_path):
    assert "unknown field name" in run_with_git(repo, tmp_path, "2.22.0", NO_CONDITIONS).stderr


def test_a_run_that_works_leaves_asking_for_the_version_to_gitpython(repo, tmp_path):
    assert run_with_git(repo, tmp_path, "2.22.0", "").returncode == 0
    calls = (tmp_path / "calls").read_text().split()
    assert "version" not in calls[calls.index("rev-parse") :]
