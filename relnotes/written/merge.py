"""Adding topics and bullets to written notes, and keeping every line that is there."""

from collections import defaultdict
from collections.abc import Sequence

from relnotes.text import normalize
from relnotes.written import marks
from relnotes.written.document import DEEPEST_HEADING, Block, Document, parse_document

_Key = tuple[bool, tuple[str, ...]]


def add_topics(old: Document, new: Document) -> str:
    """Return `old` with all that `new` says: under the topic of that name, or in a new one."""
    existing: dict[_Key, Block] = {}
    for heading in old.headings:
        existing.setdefault(_key(heading), heading)
    top_level = min((heading.level for heading in old.headings), default=1)
    # What to insert before each line. A topic's own text must come before new inner topics.
    texts: dict[int, list[list[str]]] = defaultdict(list)
    topics: dict[int, list[tuple[int, list[str]]]] = defaultdict(list)

    opening = _own_text(new, new.body_start, new.own_end(new.body_start - 1))
    texts[_text_end(old, old.body_start, old.own_end(old.body_start - 1))].append(opening)
    open_end, folded_end = _ends_of_topics(old)
    done = 0
    for heading in new.headings:
        if heading.start < done:
            continue
        same = existing.get(_key(heading))
        if same:
            text = _own_text(new, heading.stop, new.own_end(heading.start))
            texts[_text_end(old, same.stop, old.own_end(same.start))].append(text)
            continue
        done = new.topic_end(heading)
        parent = _parent(heading, existing)
        level = parent.level + 1 if parent else top_level
        stop = folded_end if heading.is_folded else open_end
        if parent:
            stop = old.topic_end(parent)
        topic = _at_level(new, heading, done, level)
        topics[_text_end(old, old.body_start, stop)].append((level, topic))

    lines = list(old.lines)
    item_ends = {block.end for block in old.blocks if block.kind == "item"}
    for place in sorted({*texts, *topics}, reverse=True):
        deepest_first = sorted(topics[place], key=lambda topic: -topic[0])
        additions = [*texts[place], *(topic for _, topic in deepest_first)]
        _insert(lines, place, [a for a in additions if a], place in item_ends, old.body_start)
    return "\n".join(lines).rstrip("\n") + "\n"


def add_opening(document: Document, opening: str) -> str:
    """Return the document with this text above its first topic, at the level of the topics."""
    new = parse_document(opening)
    level = min((heading.level for heading in document.headings), default=1)
    parts = [_own_text(new, 0, new.own_end(-1))]
    for heading in new.headings:
        if len(heading.topic) == 1:
            parts.append(_at_level(new, heading, new.topic_end(heading), level))
    lines = list(document.lines)
    top = document.body_start
    place = _text_end(document, top, document.own_end(top - 1))
    _insert(lines, place, [part for part in parts if part], False, top)
    return "\n".join(lines)


def _key(heading: Block) -> _Key:
    return heading.is_folded, tuple(map(normalize, heading.topic))


def _parent(heading: Block, existing: dict[_Key, Block]) -> Block | None:
    path = _key(heading)[1][:-1]
    is_in_fold = heading.is_folded and not heading.has_fold_mark
    return existing.get((is_in_fold, path)) or existing.get((heading.is_folded, path))


def _ends_of_topics(document: Document) -> tuple[int, int]:
    """Return where a new open topic goes, above the last folds, and where a folded one goes."""
    end = len(document.lines) if document.changes_line is None else document.changes_line
    above = document.headings_between(0, end)
    tops = [heading for heading in above if len(heading.topic) == 1]
    # The heading of the uncited changes stays with them.
    if above and end == document.changes_line and _text_end(document, 0, end) == above[-1].stop:
        end = tops.pop().start
    open_end = end
    while tops and tops[-1].is_folded:
        open_end = tops.pop().start
    return open_end, end


def _text_end(document: Document, start: int, stop: int) -> int:
    while stop > start and not document.lines[stop - 1].strip():
        stop -= 1
    return stop


def _own_text(document: Document, start: int, stop: int) -> list[str]:
    """Return these lines, and what follows a `<!-- changes -->` that ends them."""
    lines = list(document.lines[start:stop])
    if stop == document.changes_line:
        lines += document.lines[stop + 1 : document.own_end(stop)]
    return "\n".join(lines).strip("\n").split("\n") if "".join(lines).strip() else []


def _at_level(document: Document, top: Block, stop: int, level: int) -> list[str]:
    lines = list(document.lines[top.start : stop])
    for heading in reversed(document.headings_between(top.start, stop)):
        hashes = "#" * min(level + len(heading.topic) - len(top.topic), DEEPEST_HEADING)
        fold = f" {marks.FOLD}" if heading.has_fold_mark else ""
        title = heading.text
        if heading.is_unreviewed:
            title = marks.mark_unreviewed(title, heading.flags)
        own = slice(heading.start - top.start, heading.stop - top.start)
        lines[own] = [f"{hashes} {title}{fold}"]
    if stop == document.changes_line:
        lines += document.lines[stop + 1 : document.own_end(stop)]
    return "\n".join(lines).rstrip("\n").split("\n")


def _insert(
    lines: list[str], place: int, additions: Sequence[list[str]], after_item: bool, top: int
) -> None:
    added: list[str] = []
    for addition in additions:
        continues_list = after_item and not added and addition[0].startswith("- ")
        is_first_line = place == top and not added
        if not continues_list and not is_first_line:
            added.append("")
        added += addition
    if added and place < len(lines) and lines[place].strip():
        added.append("")
    lines[place:place] = added
