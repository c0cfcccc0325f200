"""The entry point: `relnotes [RANGE]`, and the other commands behind their names."""

import keyword
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any, Unpack

import click

from relnotes import __version__
from relnotes.cli import console
from relnotes.cli.common import FILE, choice, range_argument, release_options
from relnotes.cli.help import translate_click, with_translated_help
from relnotes.cli.notes import print_notes
from relnotes.errors import INTERRUPTED, RelnotesError, UsageError, closest
from relnotes.history.range_ends import UnknownRevisionError
from relnotes.messages import Message
from relnotes.model import Format
from relnotes.options import Options
from relnotes.ui_language import choose_language, localized

# Each command, and its module, in the order of the help. Only the one that runs is loaded.
_MAIN_PATH = {
    "init": "init",
    "draft": "draft",
    "review": "review",
    "translate": "translate",
    "publish": "publish",
    "changelog": "changelog",
}
_OTHERS = {
    "accept": "accept",
    "import": "import_notes",
    "edit": "edit",
    "explain": "check",
    "audit": "check",
    "lint": "lint",
    "next-version": "next_version",
    "learn": "learn",
    "digest": "digest",
    "schema": "init",
    "completion": "completion",
}
_COMMANDS = _MAIN_PATH | _OTHERS
_GROUPS = {
    Message("A release, from start to end"): _MAIN_PATH,
    Message("Other commands (options go after the name)"): _OTHERS,
}
_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

_EXAMPLES = """\b
Examples:
  relnotes                          the tag at HEAD, else what is unreleased
  relnotes v1.2.0                   one release; the previous one is chosen
  relnotes v1.1.0..v1.2.0 --lang zh
  relnotes --name v1.3.0 -o notes.md
  relnotes v1.2.0 --offline --format json
  relnotes publish v1.2.0           create or update the draft release
  relnotes changelog --all
"""


def load_command(name: str) -> click.Command:
    module = import_module(f"relnotes.cli.{_COMMANDS[name]}")
    function = name.replace("-", "_")
    if keyword.iskeyword(function):
        function += "_"
    command: click.Command = getattr(module, function)
    return command


def _command_advice(args: list[str]) -> Message | None:
    """Explain a command line that fails because a command's name is misplaced or misspelt."""
    for word in args:
        if word in _COMMANDS:
            return _comes_first(word)
    likely = None if args[0].startswith("-") else closest(args[0], _COMMANDS)
    return Message("did you mean `relnotes {likely}`?", likely=likely) if likely else None


def _comes_first(name: str) -> Message:
    return Message("the command's name comes first: relnotes {name} ...", name=name)


class _Main(click.Command):
    """A command with subcommands. A click.Group would take RANGE for the name of one."""

    commands = _COMMANDS

    def main(self, *args: Any, **extra: Any) -> Any:
        try:
            choose_language(os.environ, is_terminal=sys.stdout.isatty() and sys.stderr.isatty())
            translate_click()
            return click.Command.main(with_translated_help(self), *args, **extra)
        except UsageError as error:
            console.say(Message("error: {error}", error=error.message))
            sys.exit(error.exit_code)
        except OSError as error:  # Click prints the help, the version and completions itself.
            console.discard_output()
            console.say(Message("error: cannot write the output: {cause}", cause=error.strerror))
            sys.exit(1)

    def make_context(
        self,
        info_name: str | None,
        args: list[str],
        parent: click.Context | None = None,
        **extra: Any,
    ) -> click.Context:
        if args and args[0] in _COMMANDS:
            name = f"{info_name} {args[0]}"
            command = with_translated_help(load_command(args[0]))
            return command.make_context(name, args[1:], parent, **_SETTINGS | extra)
        try:
            return super().make_context(info_name, list(args), parent, **extra)
        except click.UsageError as error:
            advice = _command_advice(args)
            if advice is None:
                raise
            error.show()
            console.say(advice)
            sys.exit(error.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return click.Command.invoke(ctx.command, ctx)
        except RelnotesError as error:
            console.say(Message("error: {error}", error=error.message))
            ctx.exit(error.exit_code)
        except OSError as error:
            console.say(
                Message(
                    "error: {subject}: {cause}",
                    hint="check permissions, free space and the system's limits",
                    subject=error.filename or Message("the system"),
                    cause=error.strerror,
                )
            )
            ctx.exit(1)
        except KeyboardInterrupt:
            console.say(Message("interrupted; every file is whole"))
            ctx.exit(INTERRUPTED)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _GROUPS.items():
            commands = [with_translated_help(load_command(name)) for name in names]
            summaries = [(command.help or "").partition("\n\n")[0] for command in commands]
            with formatter.section(localized(heading)):
                formatter.write_dl(zip(names, summaries, strict=True))
        super().format_options(ctx, formatter)


@click.command("relnotes", cls=_Main, epilog=_EXAMPLES, context_settings=_SETTINGS)
@range_argument
@click.option(
    "--format",
    "format_",
    type=choice("markdown", "json", "html", "rst", "text"),
    help="The format of the output.  [default: markdown]",
)
@click.option("-o", "--output", type=FILE, help="Write to a file; its ending implies the format.")
@release_options
@click.version_option(__version__, message="relnotes %(version)s")
def main(
    range_: str | None, format_: Format | None, output: Path | None, **options: Unpack[Options]
) -> None:
    """Print release notes from git history, in Chinese and English.

    RANGE is A..B, A...B, A.. (to HEAD), or B alone, which chooses the release before it.
    Without it: the tag that CI was started for, else the tag at HEAD, else what is unreleased.

    Set RELNOTES_LANG to zh or en to choose the language of messages and help.
    """
    if range_ in _COMMANDS:
        raise UsageError(_comes_first(range_))
    try:
        print_notes(range_, format_, output, options)
    except UnknownRevisionError as error:
        likely = closest(error.name, [*_COMMANDS, "--help", "--version"])
        if error.name != range_ or likely is None:
            raise
        message = Message(
            "{error}. Or did you mean `relnotes {likely}`?", error=error.message, likely=likely
        )
        raise UsageError(message) from None
