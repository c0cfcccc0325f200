"""Holding written notes against the release."""

from collections.abc import Iterator, Mapping, Sequence

from relnotes.messages import Location, Message, listing
from relnotes.model import REASON_NAMES, Entry
from relnotes.written import marks
from relnotes.written.citations import Citation, unique_entries
from relnotes.written.document import Document
from relnotes.written.passages import CitedBlock


def citation_warnings(
    file: str, blocks: Sequence[CitedBlock], released_in: Mapping[int, str]
) -> Iterator[Message]:
    """Yield a warning for each cited change that the release does not list."""
    seen = set()
    for cited in blocks:
        for citation in cited.citations:
            if citation.entry is None and citation.reference not in seen:
                seen.add(citation.reference)
                message = _not_listed(citation, released_in.get(citation.pr or 0))
                if message:
                    yield message.placed(Location(file, cited.block.start + 1))


def mark_warnings(file: str, document: Document) -> Iterator[Message]:
    """Yield a warning for each comment of relnotes' that stands where it does nothing."""
    lines = {n for n in document.idle_marks if document.lines[n].strip()}
    for block in document.blocks:
        if marks.without_marks(block.text) != block.text:
            lines.add(block.start)
    for line in sorted(lines):
        yield Message(
            "the comment does nothing here",
            hint="put `fold` at the end of a heading, and `changes` once, on a line of its own",
            at=Location(file, line + 1),
        )


def mismatch_warnings(files: Mapping[str, Sequence[CitedBlock]]) -> Iterator[Message]:
    """Yield a warning for each file that cites changes which another language's does not."""
    cited: dict[str, dict[str, Entry]] = {}
    for name, blocks in files.items():
        entries = unique_entries(citation for block in blocks for citation in block.citations)
        cited[name] = {entry.commits[0]: entry for entry in entries}
    for name, own in cited.items():
        for other, theirs in cited.items():
            alone = [entry.reference for id_, entry in own.items() if id_ not in theirs]
            if alone:
                yield Message(
                    "{file} cites {changes}, and {other} does not",
                    hint="cite the same changes in both",
                    file=name,
                    other=other,
                    changes=listing(alone, 20),
                )


def _not_listed(citation: Citation, tag: str | None) -> Message | None:
    change, left_out = citation.reference, citation.left_out
    if tag:
        return Message(
            "{change} is not in this release: it came out in {tag}",
            hint="remove it, or put it in `backticks` to only mention it",
            change=change,
            tag=tag,
        )
    if left_out is None:
        return Message(
            "{change} is not in this release, nor in any that is tagged",
            hint="check the number, or link it as an issue",
            change=change,
        )
    if left_out.reason == "merge":  # It is there, as the changes that it brought.
        return None
    return Message(
        "{change} is cited, but left out as {reason}",
        hint="remove it, or say `show: true` in the editing file",
        change=change,
        reason=REASON_NAMES[left_out.reason],
    )
