"""What the config, a PR or an edit leaves out."""

from relnotes.core.conditions import is_by, meets_any
from relnotes.core.labels import Described
from relnotes.settings.schema import Exclusions
from relnotes.settings.vocabulary import Vocabulary


def exclusion(item: Described, rules: Exclusions, vocabulary: Vocabulary) -> str | None:
    """What leaves it out, if anything does. It runs before guessing, so no guess ever does."""
    if item.is_shown is not None:
        return None if item.is_shown else f"'hide' at {item.edited_at}"
    if item.wants_no_note and not item.is_reworded:
        return "its release note, which is NONE"
    for label in item.labels:
        if vocabulary.is_excluded(label.name):
            return f"exclude.labels: {label.name}"
    titles = {item.typed_title, item.title}
    for rule in rules.titles:
        if any(map(rule.search, titles)):
            return f"exclude.titles: {rule.pattern}"
    if rules.authors and is_by(item, rules.authors):
        return f"exclude.authors: {item.author}"
    if meets_any(item, rules.when, vocabulary):
        return "a condition in exclude.when"
    is_wanted = not rules.unless or meets_any(item, rules.unless, vocabulary)
    return None if is_wanted else "exclude.unless, whose conditions it does not meet"
