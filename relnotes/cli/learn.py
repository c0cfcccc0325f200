"""`relnotes learn`."""

from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.columns import table_lines
from relnotes.cli.common import open_run, some_options
from relnotes.edits.listing import FOLDER
from relnotes.errors import RelnotesError
from relnotes.files import short_path
from relnotes.guess.classifier import FILE_NAME, dump_weights
from relnotes.messages import Message, Table
from relnotes.options import Options
from relnotes.writing import write_atomically


@click.command()
@click.option("--until", default="HEAD", metavar="REV", help="Learn from the history up to here.")
@some_options("repo_dir repo config preset pulls offline refresh")
def learn(until: str, **options: Unpack[Options]) -> None:
    """Learn to guess labels from the PRs that have them."""
    try:
        from relnotes.commands import learn as learning  # It needs an optional library.
    except ImportError:
        hint = Message(
            'in a clone of relnotes, run `pipx install --force ".[learn]"` '
            'or `pip install ".[learn]"`'
        )
        raise RelnotesError(Message("learn needs scikit-learn", hint=hint)) from None

    with open_run(options) as workspace:
        path = workspace.store.folder.writable(f"{FOLDER}/{FILE_NAME}")
        examples = learning.read_examples(workspace, until)
    config = workspace.settings.guess
    classifiers = {}
    for kind in examples.by_kind:
        trained = learning.train_kind(examples, kind, config.precision)
        if trained is None:
            console.say(learning.too_little_data(examples, kind))
            continue
        classifiers[kind] = trained.classifier
        for part in learning.report(kind, trained, config.precision):
            console.write_lines(table_lines(part) if isinstance(part, Table) else [part])
        console.write_lines([""])
    if not classifiers:
        raise RelnotesError(
            Message("nothing is learnt or written", hint="label more PRs, or pass --pulls")
        )

    effect = learning.effect(examples, classifiers, config, workspace.label_set)
    console.write_lines(table_lines(effect))
    write_atomically(path, dump_weights(classifiers))
    if all(classifier.is_idle(config.precision) for classifier in classifiers.values()):
        hint = Message("it guesses nothing, so lower guess.precision or delete it")
    else:
        hint = Message("commit it, and the notes will use it")
    console.say(Message("wrote {file}", hint=hint, file=short_path(path)))
