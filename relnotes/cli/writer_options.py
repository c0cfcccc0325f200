"""The options that choose a writer, which `draft` and `translate` share."""

import functools
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from relnotes.cli.common import FILE
from relnotes.drafting.command import CommandWriter
from relnotes.drafting.endpoint import EndpointWriter
from relnotes.drafting.writer import Writer
from relnotes.errors import UsageError
from relnotes.messages import Message, joined
from relnotes.net.chat import Chat, is_on_this_machine
from relnotes.reporter import Reporter

_VARIABLES = {
    "command": "RELNOTES_WRITER",
    "endpoint": "RELNOTES_ENDPOINT",
    "model": "RELNOTES_MODEL",
}

_OPTIONS = (
    click.option("--endpoint", metavar="URL", help="Ask an OpenAI-compatible server."),
    click.option("--model", metavar="NAME", help="That server's model."),
    click.option(
        "--writer",
        metavar="COMMAND",
        help="Ask a program, which reads the prompt on stdin. Quotes work; no shell runs it.",
    ),
    click.option("--brief", type=FILE, help="Save the prompt, to paste into any chat."),
    click.option("--answer", type=FILE, help="Take that chat's answer."),
    click.option(
        "--part-size",
        metavar="N",
        type=click.IntRange(min=1),
        help="The most changes or texts in one prompt.",
    ),
)


@dataclass(frozen=True, kw_only=True)
class WriterChoice:
    """At most one of `endpoint`, `command`, `brief` and `answer` is set."""

    endpoint: str | None = None
    model: str | None = None
    command: str | None = None
    brief: Path | None = None
    answer: Path | None = None
    part_size: int | None = None
    variables: tuple[str, ...] = ()
    """Those of the environment that had a say."""


def writer_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them to the command as one keyword, `writer`."""

    @functools.wraps(function)
    def with_choice(*args: Any, **options: Any) -> None:
        flags = WriterChoice(
            endpoint=options.pop("endpoint"),
            model=options.pop("model"),
            command=options.pop("writer"),
            brief=options.pop("brief"),
            answer=options.pop("answer"),
            part_size=options.pop("part_size"),
        )
        choice = _with_environment(flags, os.environ)
        _check(choice)
        function(*args, writer=choice, **options)

    for option in reversed(_OPTIONS):
        option(with_choice)
    return with_choice


@contextmanager
def open_writer(choice: WriterChoice, offline: bool, reporter: Reporter) -> Iterator[Writer | None]:
    """Yield the writer, or None where neither an endpoint nor a command is chosen."""
    writer: Writer
    if choice.command is not None:
        command = CommandWriter(choice.command, os.environ)
        writer = command
        name = command.name
    elif choice.endpoint is not None and choice.model is not None:
        if offline and not is_on_this_machine(choice.endpoint):
            raise _offline_error(choice)
        chat = Chat(choice.endpoint, choice.model, reporter)
        writer = EndpointWriter(chat)
        name = f"{choice.model} @ {chat.host}"
    else:
        yield None
        return
    with closing(writer):
        if choice.variables:
            reporter.note(
                Message(
                    "the writer is {name}, from {variables}",
                    name=name,
                    variables=joined(choice.variables),
                )
            )
        yield writer


def _with_environment(flags: WriterChoice, environ: Mapping[str, str]) -> WriterChoice:
    """Fill in what the flags leave open."""
    if flags.command is not None or flags.brief or flags.answer:
        return flags
    fields = [field for field in _VARIABLES if getattr(flags, field) is None]
    if flags.endpoint is not None or flags.model is not None:
        fields.remove("command")
    elif not environ.get(_VARIABLES["endpoint"], "").strip():
        fields.remove("model")  # It may be there for a later --endpoint.
    found: dict[str, Any] = {}
    for field in fields:
        value = environ.get(_VARIABLES[field], "").strip()
        if value:
            found[field] = value
    if "command" in found and "endpoint" in found:
        raise UsageError(
            Message(
                "RELNOTES_WRITER and RELNOTES_ENDPOINT each choose a writer",
                hint="unset one of them, or pass --writer or --endpoint",
            )
        )
    return replace(flags, variables=tuple(_VARIABLES[field] for field in found), **found)


def _check(choice: WriterChoice) -> None:
    ways = {
        "--endpoint": choice.endpoint,
        "--writer": choice.command,
        "--brief": choice.brief,
        "--answer": choice.answer,
    }
    given = [flag for flag, value in ways.items() if value is not None]
    if given == ["--brief", "--answer"]:
        raise UsageError(
            Message(
                "--brief and --answer are two steps",
                hint="run with --brief, ask the model, then run with --answer",
            )
        )
    if len(given) > 1:
        raise UsageError(
            Message("{flags} each choose a writer", hint="keep one of them", flags=joined(given))
        )
    if choice.endpoint and not choice.model and _VARIABLES["endpoint"] in choice.variables:
        raise UsageError(
            Message("RELNOTES_ENDPOINT needs a model", hint="set RELNOTES_MODEL, or pass --model")
        )
    if bool(choice.endpoint) != bool(choice.model):
        raise UsageError(
            Message("--endpoint and --model go together", hint="give both, or neither")
        )
    if choice.part_size and not given:
        raise UsageError(
            Message("--part-size needs a writer", hint="add --endpoint, --writer or --brief")
        )


def _offline_error(choice: WriterChoice) -> UsageError:
    if _VARIABLES["endpoint"] in choice.variables:
        return UsageError(
            Message(
                "--offline allows only a RELNOTES_ENDPOINT on this machine",
                hint="unset it, or drop --offline",
            )
        )
    return UsageError(
        Message("--offline allows only an --endpoint on this machine", hint="drop one of them")
    )
