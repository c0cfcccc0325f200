"""What the config leaves out."""

from relnotes.core.conditions import is_by, meets_any
from relnotes.core.labels import Described
from relnotes.settings.schema import Exclusions
from relnotes.settings.vocabulary import Vocabulary


def is_excluded(item: Described, rules: Exclusions, vocabulary: Vocabulary) -> bool:
    """It runs before guessing: a guess never takes a change out of the notes."""
    return (
        item.wants_no_note
        or any(vocabulary.is_excluded(label.name) for label in item.labels)
        or any(rule.search(item.typed_title) or rule.search(item.title) for rule in rules.titles)
        or (bool(rules.authors) and is_by(item, rules.authors))
        or meets_any(item, rules.when, vocabulary)
        or (bool(rules.unless) and not meets_any(item, rules.unless, vocabulary))
    )
