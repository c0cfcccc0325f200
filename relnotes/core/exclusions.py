"""What the config leaves out."""

from relnotes.core.labels import Described
from relnotes.settings.schema import Exclusions
from relnotes.settings.vocabulary import Vocabulary


def is_excluded(item: Described, rules: Exclusions, vocabulary: Vocabulary) -> bool:
    """It runs before guessing: a guess never takes a change out of the notes."""
    if any(vocabulary.is_excluded(label.name) for label in item.labels):
        return True
    if any(rule.search(item.typed_title) or rule.search(item.title) for rule in rules.titles):
        return True
    if not rules.authors:
        return False
    commit = item.change.first_work
    names = {_person(name) for name in (item.author, commit.author, commit.email)}
    return any(_person(author) in names for author in rules.authors)


def _person(name: str) -> str:
    return name.casefold().removeprefix("@").removeprefix("app/").removesuffix("[bot]")
