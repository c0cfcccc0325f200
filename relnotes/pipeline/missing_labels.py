"""The warning for a config that sorts by PR data which the run does not have."""

from collections.abc import Sequence

from relnotes.entries.describe import PendingEntry
from relnotes.forge.lookup import PullData
from relnotes.messages import Message
from relnotes.run_settings import RunSettings
from relnotes.settings.labels import section_labels


def missing_labels_warnings(
    items: Sequence[PendingEntry], pulls: PullData, settings: RunSettings
) -> list[Message]:
    """Warn if there is no PR data, and most entries have none of the labels that sort them."""
    rules = settings.config.labels
    if not (rules.on_prs or rules.headings):
        return []
    if any(item.change.pr in pulls.by_number for item in items):
        return []
    key = settings.label_set.key
    wanted = set(map(key, section_labels(settings.config.sections)))
    # A title may name a PR's label, but is no answer to the headings of a PR's template.
    origins = ("body", "edited") if rules.headings else ("body", "edited", "title")
    unsorted = 0
    for item in items:
        stated = [key(label.name) for label in item.labels if label.origin in origins]
        if not item.place and wanted.isdisjoint(stated):
            unsorted += 1
    if not wanted or unsorted * 2 <= len(items):
        return []
    message = Message(
        "{file} sorts by labels, and there is no PR data, so most entries lack theirs",
        hint="run online with a token, pass --pulls FILE, or sort by titles with --preset base",
        file=settings.converted_from or Message("the config"),
    )
    return [message]
