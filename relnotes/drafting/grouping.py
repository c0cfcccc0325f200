"""A draft without a model: topics, and bullets whose words all come from the titles."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from relnotes.drafting.by_title import bullet, title_as_markdown
from relnotes.drafting.facts import ChangeFacts
from relnotes.drafting.grouping_families import merge_families
from relnotes.drafting.grouping_internal import InternalWork
from relnotes.drafting.grouping_lines import Line, join_repeats, read_lines
from relnotes.drafting.grouping_related import gather_related
from relnotes.drafting.grouping_topics import Topic, Topics
from relnotes.model import Section
from relnotes.settings.labels import LabelSet
from relnotes.settings.schema import Settings
from relnotes.text import has_chinese, normalize


def group_changes(
    changes: Sequence[ChangeFacts], sections: Sequence[Section], settings: Settings, language: str
) -> str:
    """Return Markdown that cites each of these changes once. `sections` are the release's."""
    labels = LabelSet(settings)
    topics = Topics(sections, settings, labels, language)
    internal = InternalWork(settings.draft, labels)
    alone = {labels.key(name) for name in settings.draft.alone_labels}
    features = {labels.key(name) for name in settings.bump.minor}

    def weight(line: Line) -> tuple[bool, bool]:
        is_feature = any(labels.key(name) in features for name in line.entries[0].types)
        return any(map(internal.is_in_product, line.changes)), is_feature

    bullets: dict[Topic, list[list[Line]]] = defaultdict(list)
    folded: dict[Topic, list[Line]] = defaultdict(list)
    vague: dict[Topic, list[Line]] = defaultdict(list)
    noticed = []
    for line in read_lines(changes, topics.is_scope, language):
        first = line.entries[0]
        rules = [internal.rule_for(change) for change in line.changes]
        if any(entry.breaking for entry in line.entries):
            bullets[topics.breaking].append([line])
        elif any(labels.key(label.name) in alone for label in first.labels):
            bullets[topics.open_topic(first)].append([line])
        elif rules[0] and all(rules):
            folded[topics.folded_topic(rules[0].section or first.section)].append(line)
        elif not line.scope and _is_vague(line.title, settings):
            vague[topics.open_topic(first)].append(line)
        else:
            noticed.append(line)

    for group in _gather(noticed):
        # A feature is not filed under its fixes, nor a fix under its docs. The oldest wins a tie.
        weights = [weight(line) for line in group]
        most = max(weights)
        leads = [line for line, own in zip(group, weights, strict=True) if own == most]
        votes = Counter(topics.open_topic(entry) for line in leads for entry in line.entries)
        others = [line for line in group if line is not leads[0]]
        bullets[votes.most_common(1)[0][0]].append([leads[0], *others])
    for topic, lines in folded.items():
        bullets[topic] += _gather(lines)
    for topic, lines in vague.items():
        bullets[topic].append(lines)
    return _as_markdown(bullets)


def _gather(lines: Sequence[Line]) -> list[list[Line]]:
    return gather_related(merge_families(join_repeats(lines)))


def _is_vague(title: str, settings: Settings) -> bool:
    """Titles such as "fix bug" tell a reader nothing, so a topic's share its last bullet."""
    return any(pattern.fullmatch(title) for pattern in settings.lint.vague_titles)


def _as_markdown(bullets: Mapping[Topic, Sequence[Sequence[Line]]]) -> str:
    blocks = []
    previous: Topic = ()
    for topic in sorted(bullets):
        for depth, heading in enumerate(topic, start=1):
            if topic[:depth] != previous[:depth]:
                blocks.append(f"{'#' * depth} {heading.text}")
        blocks.append("\n".join(map(_bullet, bullets[topic])))
        previous = topic
    return "\n\n".join(blocks) + "\n"


def _bullet(lines: Sequence[Line]) -> str:
    """Print every title that differs, so that nothing is hidden behind another's words."""
    titles: dict[tuple[str, str], str] = {}
    scope = ""
    for line in lines:
        title = line.title.rstrip(".。 ") if len(lines) > 1 else line.title
        if line.scope and normalize(line.scope) != normalize(scope):
            title = f"{line.scope}: {title}"
        scope = line.scope
        titles.setdefault(line.wording, title_as_markdown(title))
    separator = "；" if all(map(has_chinese, titles.values())) else "; "
    entries = [entry for line in lines for entry in line.entries]
    return bullet(separator.join(titles.values()), entries)
