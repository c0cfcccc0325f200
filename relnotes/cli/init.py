"""`relnotes init` and `relnotes schema`."""

import re
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import some_options
from relnotes.cli.terminal import TerminalReporter
from relnotes.commands.init import starter_config, starter_workflow
from relnotes.commands.init_survey import survey
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import is_inside, short_path
from relnotes.forge.github import GITHUB
from relnotes.options import Options
from relnotes.reporter import Reporter
from relnotes.resources import PRESETS
from relnotes.settings.loading import CONFIG_NAMES
from relnotes.workspace import config_finder, open_workspace
from relnotes.writing import write_atomically

_WORKFLOW = ".github/workflows/release-notes.yml"


@click.command()
@click.option("--workflow", is_flag=True, help="Also write the workflow for tag pushes.")
@click.option("--action", metavar="OWNER/NAME@REF", help="Where that workflow finds relnotes.")
@some_options("repo_dir repo preset pulls offline refresh")
def init(workflow: bool, action: str | None, **options: Unpack[Options]) -> None:
    """Write a .relnotes.yml that fits this repository. It overwrites nothing."""

    if action and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise UsageError(f"--action cannot be '{action}'; write OWNER/NAME@REF")
    with open_workspace(options, TerminalReporter()) as workspace:
        root, finder = (
            workspace.repository.root,
            config_finder(options, Reporter(), workspace.repository),
        )
        if not workspace.repository.has_work_tree:
            raise UsageError(f"{root} has no work tree to write to; run init in a checkout")
        found = survey(workspace)
    own, peer = finder.own(), None if options.get("preset") else finder.peer()
    named_peer = peer and (peer[0].path.relative_to(root).as_posix(), peer[1])
    files = {own.path if own else root / CONFIG_NAMES[0]: starter_config(found, named_peer)}
    if workflow or action:
        files[root / _WORKFLOW] = starter_workflow(found, action)
    taken = [path for path in files if path.exists() or not is_inside(path, root)]
    if len(taken) == len(files):
        raise RelnotesError(f"{short_path(taken[0])} exists already; move it away to start anew")
    for path, text in files.items():
        if path in taken:
            console.say(f"{short_path(path)} exists already, and is left as it is")
            continue
        write_atomically(path, text.encode())
        if path.parent != root:
            todo = "" if action else "; put your copy of relnotes in its last line"
        else:
            todo = (
                f" from {named_peer[0]}"
                if named_peer
                else f": preset {found.preset}, as {found.why}"
            )
        console.say(f"wrote {short_path(path)}{todo}")
    if root / _WORKFLOW in files and workspace.site.forge is not GITHUB:
        console.warn(
            f"that workflow is for GitHub, and this project is on {workspace.site.forge.name}; "
            "see docs/ci.md for other CI"
        )


@click.command()
def schema() -> None:
    """Print the JSON Schema of .relnotes.yml, for editors."""

    console.write_out((PRESETS / "relnotes.schema.json").read_text("utf-8"))
