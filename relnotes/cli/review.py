"""`relnotes review`."""

import gc
import signal
import threading
import webbrowser
from contextlib import closing
from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import hiding, range_argument, release_options
from relnotes.cli.reporter import TerminalReporter
from relnotes.cli.writer_options import WriterChoice, open_writer, writer_options
from relnotes.drafting.command import CommandWriter
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.options import Options
from relnotes.review.jobs import Jobs
from relnotes.review.routes import make_app
from relnotes.review.server import listen, open_server
from relnotes.review.session import Session
from relnotes.review.source import Source

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # One action makes tens of thousands.


@hiding("brief", "answer", "strict")
@click.command()
@range_argument
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port. Without it, a free one is chosen.",
)
@click.option("--no-open", is_flag=True, help="Print the address, and open no browser.")
@writer_options
@release_options
def review(
    range_: str | None, port: int, no_open: bool, writer: WriterChoice, **options: Unpack[Options]
) -> None:
    """Finish the release's notes on a local page, and print its address.

    Each action is saved at once in .relnotes/. Ctrl-C ends it.
    """
    if writer.brief or writer.answer:
        hint = Message("pass them to `relnotes draft` or `relnotes translate`")
        raise UsageError(Message("the page cannot use --brief and --answer", hint=hint))
    reporter = TerminalReporter()
    offline = options.get("offline", False)
    with listen(port) as listener, open_writer(writer, offline, reporter) as model:
        name = model.name if isinstance(model, CommandWriter) else writer.model
        with closing(Session(Source(options, range_, reporter), name)) as session:
            app = make_app(session, Jobs(session, model, writer.part_size))
            server, address = open_server(app, listener)
            _collect_cycles_again()
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            console.write_out(f"{address}\n")
            reporter.flush()
            console.say(Message("each action is saved at once; Ctrl-C ends the page"))
            if not no_open:  # A browser may not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve_forever()  # It returns at Ctrl-C.


def _collect_cycles_again() -> None:
    """This process lives long. What it has read so far stays, and needs no searching."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
