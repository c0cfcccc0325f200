"""`relnotes import`."""

from pathlib import Path
from typing import Unpack, get_args

import click

from relnotes.changelog.headings import heading_prefix
from relnotes.cli import console
from relnotes.cli.common import choice, open_run, release_options
from relnotes.cli.edit import build_to_edit
from relnotes.commands.import_notes import FileImport, Importer, read_release, refuse_local_edits
from relnotes.errors import UsageError
from relnotes.files import read_text, short_path
from relnotes.importing.source import from_file
from relnotes.messages import Message
from relnotes.model import Rest
from relnotes.options import Options
from relnotes.text import one_line


@click.command("import")
@click.argument("arguments", metavar="[FILE] [RANGE]", nargs=-1, type=click.Path(readable=False))
@click.option("--release", is_flag=True, help="Take the release on the forge, not a file.")
@click.option(
    "--rest",
    type=choice(*get_args(Rest)),
    help="What becomes of the changes that the text does not cite.  [default: fold]",
)
@click.option("--force", is_flag=True, help="Replace words that only the written file has.")
@release_options
def import_(
    arguments: tuple[str, ...],
    release: bool,
    rest: Rest | None,
    force: bool,
    **options: Unpack[Options],
) -> None:
    """Take finished or hand-edited notes as the written file, and print its path."""
    path, range_ = _file_and_range(arguments, release)
    if release and options.get("offline"):
        raise UsageError(
            Message("import --release needs the network", hint="drop --offline, or name a file")
        )
    text = read_text(path) if path else ""
    with open_run(options, needs_forge=release) as workspace:
        built = build_to_edit(workspace, range_)
        version = built.release.version
        if path:
            tags = workspace.repository.tags.names
            prefix = heading_prefix(built.release.project, version, tags)
            source = from_file(text, str(path), version, prefix)
        elif built.release.unreleased:
            raise UsageError(
                Message("there is no tag to import here", hint="name one, or pass --name VERSION")
            )
        else:
            source = read_release(workspace, built.release.tag or version)
        importer = Importer(workspace, built, source)
        imports = importer.plan()
        if not force:
            refuse_local_edits(imports)
        importer.save(imports, rest)
        console.write_lines([short_path(one.target.path) for one in imports])
        for one in imports:
            _report(one)


def _file_and_range(arguments: tuple[str, ...], release: bool) -> tuple[Path | None, str | None]:
    words = list(arguments)
    path = Path(words.pop(0)) if words and not release else None
    if len(words) > 1 or not (release or path):
        raise UsageError(
            Message(
                "import takes either a file or --release",
                hint="run `relnotes import FILE [RANGE]` or `relnotes import --release [RANGE]`",
            )
        )
    return path, next(iter(words), None)


def _report(one: FileImport) -> None:
    for line in one.replaced:
        console.say(Message("replaced or removed: {text}", at=line.at, text=line.text))
    for text in one.reading.doubtful:
        console.say(
            Message(
                "kept as it is, since it cannot be told what translates what: {text}",
                hint="move a translation to the PO file",
                text=one_line(text),
            )
        )
    if one.reading.translations:
        console.say(
            Message(
                "{count:,} translation went to the PO file for {language}",
                plural="{count:,} translations went to the PO file for {language}",
                count=len(one.reading.translations),
                language=one.reading.other_language,
            )
        )
