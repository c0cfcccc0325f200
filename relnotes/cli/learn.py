"""`relnotes learn`."""

from typing import Unpack

import click

from relnotes.cli import console
from relnotes.cli.common import some_options
from relnotes.cli.terminal import TerminalReporter
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import short_path
from relnotes.guess.classifier import dump_weights
from relnotes.guess.examples import FEWEST_OF_A_LABEL, find_examples
from relnotes.guess.report import effect, report
from relnotes.options import Options
from relnotes.text import count
from relnotes.workspace import open_workspace
from relnotes.writing import write_atomically


@click.command()
@click.option("--until", default="HEAD", metavar="REV", help="Learn from the history up to here.")
@some_options("repo_dir repo config preset pulls offline refresh")
def learn(until: str, **options: Unpack[Options]) -> None:
    """Learn to guess labels from the PRs that have them."""
    try:
        from relnotes.guess import training
    except ImportError:
        raise RelnotesError(
            'learn needs scikit-learn; in a clone of relnotes, run pip install ".[learn]"'
        ) from None

    with open_workspace(options, TerminalReporter()) as workspace:
        path, head = workspace.store.weights_path(), workspace.repository.resolve([until])[0]
        if head is None and until == "HEAD":
            raise RelnotesError("there is no commit to learn from; check out a branch that has one")
        if head is None:
            raise UsageError(f"there is no tag, branch or commit '{until}'; check --until")
        examples = find_examples(workspace, head)
    learnt, precision = {}, workspace.settings.guess.precision
    for kind, of_kind in examples.by_kind.items():
        if trained := training.train(of_kind, kind, precision):
            if kind == "type":
                trained = training.with_gaps(trained, of_kind, examples.untyped)
            learnt[kind] = trained.classifier
            console.write_lines([*report(kind, trained, precision), ""])
        else:
            labelled = count(sum(bool(example.labels) for example in of_kind), "change")
            console.say(
                f"too little data for {kind}s, which {labelled} have: that takes "
                f"{training.FEWEST_EXAMPLES}, and {FEWEST_OF_A_LABEL} each of two labels "
                "before the newest fifth"
            )
    if not learnt:
        raise RelnotesError("nothing is learnt or written; label more PRs, or pass --pulls")
    console.write_lines(effect(workspace, examples, learnt))
    write_atomically(path, dump_weights(learnt))
    advice = (
        "it guesses nothing, so lower guess.precision or delete it"
        if all(classifier.is_idle(precision) for classifier in learnt.values())
        else "commit it, and the notes will use it"
    )
    console.say(f"wrote {short_path(path)}; {advice}")
