"""`relnotes completion SHELL`."""

import click
from click.shell_completion import get_completion_class

from relnotes.cli import console
from relnotes.cli.common import choice


@click.command()
@click.argument("shell", type=choice("bash", "zsh", "fish"))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes options and tags in a shell.

    \b
    bash, zsh:  eval "$(relnotes completion bash)"
    fish:       relnotes completion fish | source
    """
    script = get_completion_class(shell)
    assert script is not None
    console.write_out(script(context.command, {}, "relnotes", "_RELNOTES_COMPLETE").source() + "\n")
