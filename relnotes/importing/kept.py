"""What stays of the file that an import replaces: highlights, folds, the place of the rest."""

from collections.abc import Container, Set

from relnotes.importing.lines import Changes, changed, joined, keys_in, lines_of, span_of
from relnotes.text import normalize
from relnotes.written import marks
from relnotes.written.document import Document, parse_document


def without_lines(text: str, keys: Container[str]) -> str:
    """Remove the blocks that have these keys, and such headings if nothing is left under them."""
    document = parse_document(text)
    lines = lines_of(document)
    if all(line.key in keys for line in lines):
        return ""
    staying = [line.number for line in lines if line.key not in keys]
    changes: Changes = {}
    for line in lines:
        block = line.block
        if block is None or block.kind == "row" or line.key not in keys:
            continue
        end = document.topic_end(block) if block.kind == "heading" else block.end
        if not any(block.start < number < end for number in staying):
            changes[span_of(line)] = []
    return joined([changed(document, changes)])


def with_highlights(text: str, old: Document, known: Set[str]) -> str:
    """Put a highlights file above and below the text, but for the lines that are `known`."""
    stop = len(old.lines) if old.changes_line is None else old.changes_line
    above = without_lines("\n".join(old.lines[old.body_start : stop]), known)
    below = without_lines("\n".join(old.lines[stop + 1 :]), known)
    return with_closing(_with_top(text, above), below)


def with_opening(text: str, old: Document, known: Set[str], titles: Container[str]) -> str:
    """Keep the highlights of written notes: a topic in `titles`, and all above what is `known`."""
    lines = lines_of(old)
    stop = next((line.number for line in lines if line.key in known), None)
    headings = old.headings
    if headings and headings[0].text in titles:
        stop = max(stop or 0, old.topic_end(headings[0]))
    elif stop is None:
        stop = headings[0].start if headings else old.body_start
    top = parse_document("\n".join(old.lines[old.body_start : stop]))
    if all(line.block and line.block.kind == "heading" for line in lines_of(top)):
        return text
    return _with_top(text, without_lines(top.text, known))


def with_closing(text: str, closing: str) -> str:
    """Add words below the text, and so outside its last topic, which may be folded."""
    if not closing.strip():
        return text
    has_place = parse_document(text).changes_line is not None
    return joined([text, "" if has_place or not text.strip() else marks.CHANGES, closing])


def with_changes_line(text: str, old: Document) -> str:
    """Put `<!-- changes -->` back above the line that followed it."""
    document = parse_document(text)
    if old.changes_line is None or document.changes_line is not None:
        return text
    following = next((line for line in lines_of(old) if line.number > old.changes_line), None)
    if following is None or following.block is None:
        return text
    places = [line.number for line in lines_of(document) if line.key == following.key]
    if not places:
        return text
    lines = document.lines
    return joined(["\n".join(lines[: places[-1]]), marks.CHANGES, "\n".join(lines[places[-1] :])])


def with_old_folds(text: str, old: Document) -> str:
    """Add the folded topics that were dropped to fit the forge's limit."""
    present = {normalize(heading.text) for heading in parse_document(text).headings}
    folds: list[range] = []
    for heading in old.headings:
        is_outermost = not folds or heading.start >= folds[-1].stop
        if heading.has_fold_mark and is_outermost and normalize(heading.text) not in present:
            folds.append(range(heading.start, old.topic_end(heading)))
    return joined([text, *("\n".join(old.lines[fold.start : fold.stop]) for fold in folds)])


def without_rest(text: str, rest_titles: Container[str], generated: Set[str]) -> str:
    """Remove the fold of the uncited changes while it has no words of a person's."""
    document = parse_document(text)
    for heading in document.headings:
        if heading.has_fold_mark and heading.text in rest_titles:
            stop = document.topic_end(heading)
            inside = parse_document("\n".join(document.lines[heading.stop : stop]))
            if keys_in(inside) <= generated:
                is_last = not "".join(document.lines[stop:]).strip()
                has_place = is_last or document.changes_line is not None
                lines = [] if has_place else [marks.CHANGES, ""]
                return changed(document, {range(heading.start, stop): lines})
    return text


def _with_top(text: str, top: str) -> str:
    """Where both begin with the same heading, it stands once."""
    first, second = lines_of(parse_document(top)), lines_of(parse_document(text))
    if first and second and first[0].key == second[0].key:
        text = changed(parse_document(text), {span_of(second[0]): []})
    return joined([top, text])
