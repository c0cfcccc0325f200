"""What new weights will do to the notes: the guesses with them, and without."""

from collections import Counter
from collections.abc import Iterator

from relnotes.core.guessing import Guesser
from relnotes.core.learnt import Learnt
from relnotes.learning.examples import Examples
from relnotes.text import count
from relnotes.workspace import Workspace


def effect(space: Workspace, examples: Examples, learnt: Learnt) -> Iterator[str]:
    def guesses(weights: Learnt) -> Counter[str]:
        guesser = Guesser(space.settings.guess, space.vocabulary, examples.tree, weights)
        return Counter(x.name for change in examples.recent for x in guesser.guesses(*change))

    after, before = guesses(learnt), guesses({})
    rows = [(label, after[label], before[label]) for label, _ in (after + before).most_common()]
    heading = f"Guesses for the newest {count(len(examples.recent), 'change')}"
    width = max([len(heading) - 2, *map(len, after + before)])
    yield f"{heading:{width + 2}} {'with the file':>14} {'without':>8}"
    for label, with_file, without in [("all labels", after.total(), before.total()), *rows]:
        yield f"  {label:{width}} {with_file:14} {without:8}"
