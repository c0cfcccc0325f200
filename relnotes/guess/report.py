"""How the guesses did on the newest fifth."""

from collections import Counter
from collections.abc import Iterator, Sequence

from relnotes.guess.classifier import Classifiers
from relnotes.guess.examples import Example, Examples
from relnotes.guess.rules import Guesser
from relnotes.guess.training import Trained
from relnotes.messages import Message, Table, joined, listing
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Guessing, Kind

_Guesses = Sequence[str | None]
_HEADINGS = {"type": Message("Types"), "component": Message("Components")}
_NAMES = {"type": Message("type"), "component": Message("component")}


def report(kind: Kind, trained: Trained, precision: float) -> Iterator[Message | Table]:
    """Yield what says how one kind's classifier did on the held-out changes."""
    held_out, classifier = trained.held_out, trained.classifier
    by_rules = [example.by_rules for example in held_out]
    used = [
        ruled if ruled in classifier.yields_to else guess
        for ruled, guess in zip(by_rules, trained.guesses, strict=True)
    ]
    counts = Counter(label for example in held_out for label in sorted(example.labels))
    majority = counts.most_common(1)[0][0]
    ways: dict[Message, _Guesses] = {
        Message("learnt"): used,
        Message("the preset's rules"): by_rules,
        Message("always {label}", label=majority): [majority] * len(held_out),
    }
    guessed: set[str | None] = set()
    for example, guess in zip(held_out, used, strict=True):
        if example.labels:
            guessed |= {guess, example.by_rules}
    labels = sorted(classifier.labels, key=lambda label: (-counts[label], label))
    checked = sum(bool(example.labels) for example in held_out)

    size, right = Message("held out"), Message("right")
    yield Table(
        heading=[_HEADINGS[kind], size, Message("guesses"), right],
        rows=[[name, checked, *_scores(held_out, way, None)] for name, way in ways.items()],
    )
    rows = []
    for label in labels:
        if label in guessed:
            scores = [*_scores(held_out, used, label), *_scores(held_out, by_rules, label)]
            rows.append([label, counts[label], *scores])
    of_rules = [Message("rules found"), Message("rules right")]
    yield Table([Message("By label"), size, Message("found"), right, *of_rules], rows)
    idle = [label for label in labels if label not in guessed]
    if idle:
        yield Message("Learnt, but not guessed here: {labels}", labels=listing(idle, 12))
    if classifier.yields_to:
        yield Message(
            "Left to the rules, as such changes seldom have a label: {labels}",
            labels=joined(classifier.yields_to),
        )
    yield from _remarks(kind, list(zip(held_out, used, strict=True)), precision)


def _remarks(
    kind: str, results: Sequence[tuple[Example, str | None]], precision: float
) -> Iterator[Message]:
    unchecked = [guess for example, guess in results if not example.labels]
    if unchecked:
        yield Message(
            "Not counted, as nothing can check them: guesses for {made:,} of {count:,} change "
            "with no {kind}",
            plural="Not counted, as nothing can check them: guesses for {made:,} of {count:,} "
            "changes with no {kind}",
            made=sum(map(bool, unchecked)),
            count=len(unchecked),
            kind=_NAMES[kind],
        )
    is_right = [guess in example.labels for example, guess in results if guess and example.labels]
    if not is_right:
        yield Message(
            "It made no guess, as it could not be {precision:.0%} right",
            hint="see guess.precision",
            precision=precision,
        )
    elif round(sum(is_right) / len(is_right), 2) < precision:
        hint = Message("raise guess.precision for fewer and surer guesses")
        yield Message(
            "That is under the {precision:.0%} asked for",
            hint=hint if precision < 1 else None,
            precision=precision,
        )


def _scores(
    held_out: Sequence[Example], guesses: Sequence[str | None], label: str | None
) -> list[str]:
    """How often it guessed, on the changes that have the label, and how often rightly."""
    pairs = [(e, guess) for e, guess in zip(held_out, guesses, strict=True) if e.labels]
    due = [guess for e, guess in pairs if label is None or label in e.labels]
    made = [guess in e.labels for e, guess in pairs if guess and label in (None, guess)]
    hits = sum(bool(guess) and label in (None, guess) for guess in due)
    return [_share(hits, len(due)), _share(sum(made), len(made))]


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%}" if whole else "-"


def effect(examples: Examples, learnt: Classifiers, config: Guessing, label_set: LabelSet) -> Table:
    """Return a table of what the notes will guess with the new weights, and without them."""

    def count_guesses(classifiers: Classifiers) -> Counter[str]:
        guesser = Guesser(config, label_set, examples.tree, classifiers)
        counts: Counter[str] = Counter()
        for item, paths in examples.recent:
            counts.update(label.name for label in guesser.guesses(item, paths))
        return counts

    after = count_guesses(learnt)
    before = count_guesses({})
    rows = [(label, after[label], before[label]) for label, _ in (after + before).most_common()]
    heading = Message(
        "Guesses for the newest {count:,} change",
        plural="Guesses for the newest {count:,} changes",
        count=len(examples.recent),
    )
    return Table(
        heading=[heading, Message("with the file"), Message("without")],
        rows=[(Message("all labels"), after.total(), before.total()), *rows],
    )
