"""How the guesses did on the newest fifth."""

from collections.abc import Iterator, Sequence

from relnotes.core.learnt import NO_LABEL
from relnotes.learning.training import Example, Trained


def report(kind: str, trained: Trained) -> Iterator[str]:
    held_out, labels = trained.held_out, [x for x in trained.classifier.labels if x != NO_LABEL]
    rules = [example.by_rules for example in held_out]
    labelled = sum(NO_LABEL not in example.labels for example in held_out)
    width = max(map(len, [*labels, f"always {trained.majority}", "the preset's rules"]))
    yield f"{kind.title() + 's':{width + 2}} {'held out':>9} {'guesses':>8} {'right':>6}"
    majority: list[str | None] = [trained.majority] * len(held_out)
    used = [
        ruled if ruled in trained.classifier.yields_to else guess
        for ruled, guess in zip(rules, trained.guesses, strict=True)
    ]
    rows = [("learnt", used), ("the preset's rules", rules)]
    for name, guesses in (
        *rows,
        (f"always {trained.majority}", majority),
    ):
        yield f"  {name:{width}} {labelled:9} {_scores(held_out, guesses, None)}"
    for label in labels:
        count = sum(label in example.labels for example in held_out)
        own, ruled = (_scores(held_out, guesses, label) for _, guesses in rows)
        yield f"  {label:{width}} {count:9} {own}   rules: {ruled}"
    if left := trained.classifier.yields_to:
        yield f"  left to the rules, as such changes seldom have a label: {', '.join(left)}"


def _scores(held_out: Sequence[Example], guesses: Sequence[str | None], label: str | None) -> str:
    """How often it guessed, on the changes that have the label, and how often rightly."""
    pairs = list(zip(held_out, guesses, strict=True))
    due = [
        guess for e, guess in pairs if (label in e.labels if label else NO_LABEL not in e.labels)
    ]
    made = [guess in e.labels for e, guess in pairs if guess and label in (None, guess)]
    hits = sum(bool(guess) and label in (None, guess) for guess in due)
    return f"{_share(hits, len(due)):>8} {_share(sum(made), len(made)):>6}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"
