"""How the guesses did on the newest fifth."""

from collections import Counter
from collections.abc import Iterator, Sequence

from relnotes.guess.classifier import Classifiers
from relnotes.guess.examples import Example, Examples
from relnotes.guess.rules import Guesser
from relnotes.guess.training import Trained
from relnotes.messages import listing
from relnotes.text import count
from relnotes.workspace import Workspace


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
    if bare := [guess for guess, e in zip(used, held_out, strict=True) if not e.labels]:
        made = f"{sum(map(bool, bare)):,} of {count(len(bare), 'change')}"
        yield f"Not counted, as nothing can check them: guesses for {made} with no {kind}"
    is_right = [guess in own for guess, own in checked if guess]
    if not is_right:
        yield f"It made no guess, as it could not be {precision:.0%} right; see guess.precision"
    elif round(sum(is_right) / len(is_right), 2) < precision:
        hint = "; raise guess.precision for fewer and surer guesses" if precision < 1 else ""
        yield f"That is under the {precision:.0%} asked for{hint}"


def _scores(held_out: Sequence[Example], guesses: Sequence[str | None], label: str | None) -> str:
    """How often it guessed, on the changes that have the label, and how often rightly."""
    pairs = [(e, guess) for e, guess in zip(held_out, guesses, strict=True) if e.labels]
    due = [guess for e, guess in pairs if label is None or label in e.labels]
    made = [guess in e.labels for e, guess in pairs if guess and label in (None, guess)]
    hits = sum(bool(guess) and label in (None, guess) for guess in due)
    return f"{_share(hits, len(due)):>8} {_share(sum(made), len(made)):>6}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def effect(workspace: Workspace, examples: Examples, learnt: Classifiers) -> Iterator[str]:
    def guesses(weights: Classifiers) -> Counter[str]:
        guesser = Guesser(workspace.settings.guess, workspace.label_set, examples.tree, weights)
        return Counter(x.name for change in examples.recent for x in guesser.guesses(*change))

    after, before = guesses(learnt), guesses({})
    rows = [(label, after[label], before[label]) for label, _ in (after + before).most_common()]
    heading = f"Guesses for the newest {count(len(examples.recent), 'change')}"
    width = max([len(heading) - 2, *map(len, after + before)])
    yield f"{heading:{width + 2}} {'with the file':>14} {'without':>8}"
    for label, with_file, without in [("all labels", after.total(), before.total()), *rows]:
        yield f"  {label:{width}} {with_file:14} {without:8}"
