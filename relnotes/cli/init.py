"""`relnotes init` and `relnotes schema`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import open_run, some_options
from relnotes.commands.init import starter_config
from relnotes.commands.init_survey import Survey, survey
from relnotes.commands.init_workflow import starter_workflow
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import is_inside, short_path
from relnotes.forge.github import GITHUB
from relnotes.messages import Message
from relnotes.options import Options
from relnotes.reporter import Reporter
from relnotes.resources import PRESETS
from relnotes.settings.loading import CONFIG_NAMES
from relnotes.workspace import Workspace, config_finder
from relnotes.writing import write_atomically


@click.command()
@click.option("--workflow", is_flag=True, help="Also write the forge's workflow for tag pushes.")
@click.option("--action", metavar="OWNER/NAME@REF", help="Where that workflow finds relnotes.")
@some_options("repo_dir repo preset pulls offline refresh")
def init(workflow: bool, action: str | None, **options: Unpack[Options]) -> None:
    """Write a .relnotes.yml that fits this repository. It overwrites nothing."""
    if action and not re.fullmatch(r"[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise UsageError(
            Message("--action cannot be '{action}'", hint="write OWNER/NAME@REF", action=action)
        )
    with open_run(options) as workspace:
        root = workspace.repository.root
        if not workspace.repository.has_work_tree:
            raise UsageError(
                Message(
                    "{folder} has no work tree to write to",
                    hint="run init in a checkout",
                    folder=root,
                )
            )
        if action and workspace.site.forge is not GITHUB:
            raise UsageError(
                Message(
                    "--action is for GitHub, and this project is on {forge}",
                    hint="pass --workflow alone",
                    forge=workspace.site.forge.name,
                )
            )
        found = survey(workspace)
        files = [_config_file(workspace, found)]
        if workflow or action:
            files += _workflow_files(workspace, found, action)
        workspace.reporter.flush()  # A missing workflow may be why there is nothing to write.
        _write_new(files, root)


@dataclass(frozen=True)
class _NewFile:
    path: Path
    text: str
    written: Message
    """What to say once it is written."""


def _config_file(workspace: Workspace, found: Survey) -> _NewFile:
    root = workspace.repository.root
    finder = config_finder(workspace.options, Reporter(), workspace.repository)
    own = finder.own()
    path = own.path if own else root / CONFIG_NAMES[0]
    other = None if workspace.options.get("preset") else finder.other_tools_config()
    if other is None:
        written = Message(
            "wrote {file}: preset {preset}, as {reason}",
            file=short_path(path),
            preset=found.preset,
            reason=found.why,
        )
        return _NewFile(path, starter_config(found, None), written)
    source, conversion = other
    name = source.path.relative_to(root).as_posix()
    written = Message("wrote {file} from {source}", file=short_path(path), source=name)
    return _NewFile(path, starter_config(found, (name, conversion)), written)


def _workflow_files(workspace: Workspace, found: Survey, action: str | None) -> list[_NewFile]:
    workflow = starter_workflow(workspace, found.tag_patterns, action)
    if workflow is None:
        workspace.reporter.warn(
            Message(
                "there is no workflow for {forge}, so none is written",
                hint="adapt a recipe of docs/ci.md",
                forge=workspace.site.forge.name,
            )
        )
        return []
    path = workspace.repository.root / workflow.path
    written = Message("wrote {file}", hint=workflow.to_do, file=short_path(path))
    return [_NewFile(path, workflow.text, written)]


def _write_new(files: Sequence[_NewFile], root: Path) -> None:
    taken = [file for file in files if file.path.exists() or not is_inside(file.path, root)]
    if len(taken) == len(files):
        raise RelnotesError(
            Message(
                "{file} exists already",
                hint="move it away to start anew",
                file=short_path(taken[0].path),
            )
        )
    for file in files:
        if file in taken:
            console.say(
                Message("{file} exists already, and is left as it is", file=short_path(file.path))
            )
        else:
            write_atomically(file.path, file.text.encode())
            console.say(file.written)


@click.command()
def schema() -> None:
    """Print the JSON Schema of .relnotes.yml, for editors."""
    console.write_out((PRESETS / "relnotes.schema.json").read_text("utf-8"))
