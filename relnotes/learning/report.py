"""How the guesses did on the newest fifth."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from relnotes.core.learnt import Classifier
from relnotes.learning.examples import Example
from relnotes.learning.training import Trained
from relnotes.text import count, listing


def report(kind: str, trained: Trained, precision: float) -> Iterator[str]:
    held_out, classifier = trained.held_out, trained.classifier
    rules = [example.by_rules for example in held_out]
    used = [
        ruled if ruled in classifier.yields_to else guess
        for ruled, guess in zip(rules, trained.guesses, strict=True)
    ]
    counts = Counter(label for example in held_out for label in sorted(example.labels))
    majority = counts.most_common(1)[0][0]
    rows: dict[str, Sequence[str | None]] = {"learnt": used, "the preset's rules": rules}
    rows[f"always {majority}"] = [majority] * len(held_out)
    checked = [(g, e.labels) for g, e in zip(used, held_out, strict=True) if e.labels]
    guessed = {guess for guess, _ in checked} | {e.by_rules for e in held_out if e.labels}
    labels = sorted(classifier.labels, key=lambda label: (-counts[label], label))
    width = max(map(len, [*labels, *rows]))

    yield f"{kind.title() + 's':{width + 2}} {'held out':>9} {'guesses':>8} {'right':>6}"
    for name, guesses in rows.items():
        yield f"  {name:{width}} {len(checked):9} {_scores(held_out, guesses, None)}"
    yield f"{'By label':{width + 2}} {'held out':>9} {'found':>8} {'right':>6}   and by the rules"
    for label in (label for label in labels if label in guessed):
        own, ruled = (_scores(held_out, guesses, label) for guesses in (used, rules))
        yield f"  {label:{width}} {counts[label]:9} {own}   {ruled}"
    if idle := [label for label in labels if label not in guessed]:
        yield f"Learnt, but not guessed here: {listing(idle, 12)}"
    if left := classifier.yields_to:
        yield f"Left to the rules, as such changes seldom have a label: {', '.join(left)}"
    if bare := [(g, e.by_rules) for g, e in zip(used, held_out, strict=True) if not e.labels]:
        by_weights, by_rules = (sum(map(bool, column)) for column in zip(*bare, strict=True))
        made = f"{by_weights:,} of {count(len(bare), 'change')} with no {kind}"
        made += f" (by the rules: {by_rules:,})"
        yield f"Not counted, as nothing can check them: guesses for {made}"
    is_right = [guess in own for guess, own in checked if guess]
    if not is_right:
        yield f"It made no guess, as it could not be {precision:.0%} right; see guess.precision"
    elif round(sum(is_right) / len(is_right), 2) < precision:
        yield f"That is under the {precision:.0%} asked for; raise guess.precision to be surer"


def effect(
    kind: str, classifier: Classifier, precision: float, ruled: Container[str | None]
) -> Iterator[str]:
    """What the file will do to the rules. It has learnt from the newest fifth too."""
    known = classifier.known(precision)
    with_rule = [x for x in classifier.labels if x in ruled and x not in classifier.yields_to]
    if not known:
        yield f"The file guesses no {kind} at this precision, and changes no rule for one"
        return
    if replaced := [label for label in with_rule if label in known]:
        yield f"The file guesses in place of the rules for: {listing(replaced, 12)}"
    if kept := [label for label in with_rule if label not in known]:
        yield f"The rules still apply, as it was never sure enough, for: {listing(kept, 12)}"


def _scores(held_out: Sequence[Example], guesses: Sequence[str | None], label: str | None) -> str:
    """How often it guessed, on the changes that have the label, and how often rightly."""
    pairs = [(e, guess) for e, guess in zip(held_out, guesses, strict=True) if e.labels]
    due = [guess for e, guess in pairs if label is None or label in e.labels]
    made = [guess in e.labels for e, guess in pairs if guess and label in (None, guess)]
    hits = sum(bool(guess) and label in (None, guess) for guess in due)
    return f"{_share(hits, len(due)):>8} {_share(sum(made), len(made)):>6}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"
