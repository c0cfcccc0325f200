"""Learning from a history's labels. Importing this needs scikit-learn."""

from relnotes.changes.duplicates import merge_parts
from relnotes.changes.grouping import find_changes
from relnotes.edits.apply import apply_edits
from relnotes.entries.describe import PendingEntry, describe
from relnotes.errors import RelnotesError, UsageError
from relnotes.guess.examples import FEWEST_OF_A_LABEL, Examples, find_examples
from relnotes.guess.report import effect, report
from relnotes.guess.training import FEWEST_EXAMPLES, Trained, train, with_gaps
from relnotes.messages import Message
from relnotes.pipeline.collect import history_access
from relnotes.settings.schema import Kind
from relnotes.workspace import Workspace

__all__ = ["effect", "read_examples", "report", "too_little_data", "train_kind"]


def read_examples(workspace: Workspace, until: str) -> Examples:
    """Return the labelled changes of the history up to that revision."""
    [head] = workspace.repository.resolve([until])
    if head is None and until == "HEAD":
        raise RelnotesError(
            Message("there is no commit to learn from", hint="check out a branch that has one")
        )
    if head is None:
        raise UsageError(
            Message("there is no tag, branch or commit '{name}'", hint="check --until", name=until)
        )
    config = workspace.settings.guess
    [tree] = workspace.repository.paths_in([head], config.tree_paths)
    project = (workspace.site.project_path or "").rpartition("/")[2]
    items = _every_change(workspace, head)
    vague = workspace.settings.draft.vague_labels
    return find_examples(items, workspace.diffs, tree, config, workspace.label_set, project, vague)


def train_kind(examples: Examples, kind: Kind, precision: float) -> Trained | None:
    """Train the classifier of one kind of label, unless there is too little data."""
    trained = train(examples.by_kind[kind], kind, precision)
    if trained and kind == "type":
        return with_gaps(trained, examples.by_kind[kind], examples.untyped)
    return trained


def too_little_data(examples: Examples, kind: Kind) -> Message:
    return Message(
        "too little data for {kinds}, which {count:,} change have: that takes {fewest}, "
        "and {each} each of two labels before the newest fifth",
        plural="too little data for {kinds}, which {count:,} changes have: that takes {fewest}, "
        "and {each} each of two labels before the newest fifth",
        kinds=Message("types") if kind == "type" else Message("components"),
        count=sum(bool(example.labels) for example in examples.by_kind[kind]),
        fewest=FEWEST_EXAMPLES,
        each=FEWEST_OF_A_LABEL,
    )


def _every_change(workspace: Workspace, head: str) -> list[PendingEntry]:
    """Reverted and excluded changes have labels to learn from too, so nothing is selected."""
    found = find_changes(workspace.commits.between([], [head]), history_access(workspace, {}))
    changes = merge_parts([change for change in found if not change.only_joins])
    pulls = workspace.pull_data([change for change in changes if change.pr])
    if pulls.error:
        workspace.reporter.warn(
            Message("{error}. It learns from the labels that it has", error=pulls.error.message)
        )
    settings, label_set = workspace.settings, workspace.label_set
    items = [
        describe(change, pulls.by_number.get(change.pr or 0), settings, label_set)
        for change in changes
    ]
    edited, _ = apply_edits(items, (), workspace.store.every_edit(), label_set)
    return edited
