"""What a project's frequent labels are: its parts, or marks that make no section."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from relnotes.entries.describe import PendingEntry
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Settings
from relnotes.text import normalize

_MOST_SECTIONS = 10
# In a long history, fewer changes are one piece of work, not a part of the project.
_FEWEST_IN_SECTION = 8
_WORD_AND_COLON = re.compile(r"([^\W\d_]{2,12})(?:\([^()]*\))?[:：]")
# Before a version, they are part of the title.
_RELEASE_WORDS = {"release", "version"}
_TICKET = re.compile(r"[A-Za-z]{0,12} ?#\d+|[A-Z]{2,12}-\d{3,}")
_SAYS_NOTHING = re.compile(
    "|".join(
        [
            r"misc|miscellaneous|others?|其他|其它",
            # How far a PR has come, or who sent it.
            r"(?:size|status|state|priority|cla|dco|triage|lifecycle|review)[/:].+",
            r"[SP]-\w{3}.*|p\d|ready|lgtm|approved|merged|stale",
            r"(?:needs|waiting|awaiting|ready|ok.to|do.not)[-_ :/].+",
            r"auto-?merge|cla[- ]signed|good first issue|help wanted|hacktoberfest.*",
            # The tags of bots, which stay when a person lands the change.
            r"pre-commit\.ci|autofix\.ci|dependabot|renovate|snyk|imgbot|automated",
        ]
    ),
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class ProjectLabels:
    sections: list[tuple[str, int]] = field(default_factory=list)
    """Frequent labels that the preset has no section for, and how often each is used."""
    components: list[str] = field(default_factory=list)
    """Frequent labels that are components of the preset."""
    hidden: list[str] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    prefixes: list[str] = field(default_factory=list)


def project_labels(
    items: Sequence[PendingEntry], bots: Collection[str], settings: Settings, label_set: LabelSet
) -> ProjectLabels:
    """Sort the frequent labels of people's changes. `bots` has the names of the other authors."""
    least = max(3, len(items) // 100)
    least_in_section = min(_FEWEST_IN_SECTION, len(items) // 20)
    prefixes = _new_title_prefixes(items, least, label_set)
    found = ProjectLabels(prefixes=prefixes, hidden=list(filter(_SAYS_NOTHING.fullmatch, prefixes)))
    bot_names = {normalize(name.removesuffix("[bot]")) for name in bots}
    for name, count in _frequent_labels(items, least, label_set):
        internal = _internal_section(name, settings)
        if label_set.kind(name) == "component":
            found.components.append(name)
        elif label_set.knows(name) or _TICKET.fullmatch(name):
            continue
        elif _SAYS_NOTHING.fullmatch(name) or normalize(name) in bot_names:
            found.hidden.append(name)
        elif internal and label_set.knows(internal):
            found.aliases.setdefault(internal, []).append(name)
        elif count < least_in_section:
            continue
        # Where a preset goes by titles, their scopes are printed on each line already.
        elif not settings.suits.titles and len(found.sections) < _MOST_SECTIONS:
            found.sections.append((name, count))
    return found


def _internal_section(label: str, settings: Settings) -> str | None:
    """Return the section of the internal work that a label such as `Code Coverage` names."""
    for rule in settings.draft.internal:
        if normalize(label) in map(normalize, rule.labels):
            return rule.section
    return None


def _frequent_labels(
    items: Sequence[PendingEntry], least: int, label_set: LabelSet
) -> list[tuple[str, int]]:
    """Return the labels that are shown and used at least `least` times, with their counts."""
    names: list[str] = []
    for item in items:
        names.extend(label.name for label in item.labels)
    counts = _by_spelling(names)
    return [(name, n) for name, n in counts if n >= least and not label_set.is_hidden(name)]


def _new_title_prefixes(
    items: Sequence[PendingEntry], least: int, label_set: LabelSet
) -> list[str]:
    """Return the words that often stand before a title's colon, and that the preset lacks."""
    words = []
    for item in items:
        match = _WORD_AND_COLON.match(item.title)
        if match and normalize(match[1]) not in _RELEASE_WORDS:
            words.append(match[1])
    counts = _by_spelling(words)
    return [word for word, n in counts if n >= least and not label_set.is_prefix(word)]


def _by_spelling(words: Iterable[str]) -> list[tuple[str, int]]:
    """Most frequent first, each in its most frequent spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        spellings[normalize(word)][word] += 1
    totals = [(found.most_common(1)[0][0], found.total()) for found in spellings.values()]
    return sorted(totals, key=lambda total: (-total[1], total[0]))
