"""Write the options and the commands in docs/commands.md from the code: `make docs`."""

import inspect
import re
from pathlib import Path

import click

from relnotes.cli.main import load_command, main
from relnotes.options import Options

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
HEADING = "## Options\n"
INTRODUCTION = """
Many commands share these options. They go after the command's name, and win over the
[config](config.md). The rest of this page is made from the commands' own help.
"""
NUMBER_RANGE = re.compile(r"  \[[\d<>=x]+\]")  # Click adds one, such as [x>=1].
MANUAL = {
    "init": "conventions.md#init",
    "draft": "drafting.md",
    "review": "review.md",
    "translate": "translating.md",
    "publish": "github.md#publish",
    "changelog": "changelog.md",
    "accept": "translating.md#accept",
    "import": "importing.md",
    "edit": "editing.md",
    "audit": "editing.md#audit",
    "lint": "conventions.md#lint",
    "next-version": "conventions.md#next-version",
    "learn": "learning.md",
    "digest": "digest.md",
}


def visible_options(command: click.Command) -> list[click.Option]:
    return [one for one in command.params if isinstance(one, click.Option) and not one.hidden]


def table(options: list[click.Option], command: click.Command) -> str:
    rows = ["\n| Option | Meaning |", "|---|---|"]
    for option in options:
        term, meaning = option.get_help_record(click.Context(command)) or ("", "")
        meaning = re.sub(r"  \[default: (.*)\]", r" The default is \1.", meaning)
        meaning = NUMBER_RANGE.sub("", meaning).replace("  [required]", " It is required.")
        cells = [cell.replace("|", "\\|") for cell in (f"`{term}`", meaning)]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows) + "\n" if options else ""


def section(name: str, command: click.Command, shared: list[click.Option]) -> str:
    title = f"relnotes {name}".strip()
    usage = " ".join(command.collect_usage_pieces(click.Context(command)))
    about = inspect.cleandoc(command.help or "").partition("\n\n\b")[0]
    text = f"\n## {title}\n\n`{title} {usage}`\n\n{about}\n"
    if name in MANUAL:
        text += f"[The manual]({MANUAL[name]}) has examples.\n"
    same = {(option.name, option.help) for option in shared}
    options = visible_options(command)
    text += table([one for one in options if (one.name, one.help) not in same], command)
    taken = [f"`{one.opts[0]}`" for one in options if (one.name, one.help) in same]
    if len(taken) == len(shared):
        text += "\nIt takes all the shared options.\n"
    elif taken:
        text += f"\nOf the shared options, it uses {', '.join(taken)}.\n"
    return text


def page() -> str:
    prose = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    shared = [one for one in visible_options(main) if one.name in Options.__annotations__]
    text = prose + HEADING + INTRODUCTION + table(shared, main) + section("", main, shared)
    for name in main.commands:
        text += section(name, load_command(name), shared)
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
