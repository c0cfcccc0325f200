"""How the guesses did on the newest fifth."""

from collections import Counter
from collections.abc import Iterator, Sequence

from relnotes.core.learnt import NO_LABEL
from relnotes.learning.examples import Example
from relnotes.learning.training import Trained
from relnotes.text import count, listing


def report(kind: str, trained: Trained) -> Iterator[str]:
    held_out, classifier = trained.held_out, trained.classifier
    rules = [example.by_rules for example in held_out]
    used = [
        ruled if ruled in classifier.yields_to else guess
        for ruled, guess in zip(rules, trained.guesses, strict=True)
    ]
    rows: dict[str, Sequence[str | None]] = {"learnt": used, "the preset's rules": rules}
    rows[f"always {trained.majority}"] = [trained.majority] * len(held_out)
    counts = Counter(label for example in held_out for label in example.labels)
    labels = sorted(set(classifier.labels) - {NO_LABEL}, key=lambda x: (-counts[x], x))
    untested = [label for label in labels if not counts[label] and label not in used]
    width = max(map(len, [*labels, *rows]))
    yield f"{kind.title() + 's':{width + 2}} {'held out':>9} {'guesses':>8} {'right':>6}"
    labelled = sum(bool(example.labels) for example in held_out)
    for name, guesses in rows.items():
        yield f"  {name:{width}} {labelled:9} {_scores(held_out, guesses, None)}"
    for label in (label for label in labels if label not in untested):
        own, ruled = (_scores(held_out, guesses, label) for guesses in (used, rules))
        yield f"  {label:{width}} {counts[label]:9} {own}   rules: {ruled}"
    if untested:
        yield f"  learnt, but not among the held-out changes: {listing(untested, 20)}"
    if bare := [guess for guess, e in zip(used, held_out, strict=True) if not e.labels]:
        guessed = f"{sum(map(bool, bare)):,} of {count(len(bare), 'change')}"
        yield f"  not counted, as nothing can check them: guesses for {guessed} with no {kind}"
    if left := classifier.yields_to:
        yield f"  left to the rules, as such changes seldom have a label: {', '.join(left)}"


def _scores(held_out: Sequence[Example], guesses: Sequence[str | None], label: str | None) -> str:
    """How often it guessed, on the changes that have the label, and how often rightly."""
    pairs = [(e, guess) for e, guess in zip(held_out, guesses, strict=True) if e.labels]
    due = [guess for e, guess in pairs if label is None or label in e.labels]
    made = [guess in e.labels for e, guess in pairs if guess and label in (None, guess)]
    hits = sum(bool(guess) and label in (None, guess) for guess in due)
    return f"{_share(hits, len(due)):>8} {_share(sum(made), len(made)):>6}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"
