"""Finding one release's notes in what a person hands in."""

import re
from dataclasses import dataclass

from relnotes.changelog import markers
from relnotes.changelog.headings import is_same_release
from relnotes.changelog.syntax import MARKDOWN
from relnotes.errors import UsageError
from relnotes.files import clean_lines
from relnotes.importing.lines import joined
from relnotes.importing.receipt import Receipt, ReleaseText
from relnotes.messages import Location, Message, listing
from relnotes.model import ANY_LANGUAGE, Rest
from relnotes.text import without_controls
from relnotes.written.document import parse_document
from relnotes.written.front_matter import read_written

_MARKER = re.compile(r"^[ \t]*<!--\s*relnotes:(?:begin|end)\b[^>\n]*-->[ \t]*$", re.MULTILINE)
_DEFINITION = re.compile(r"^ {0,3}(\[[^\]\n]+\]): \S.*", re.MULTILINE)
_BULLETS = "•●◦○▪■‣・"
_COPIED_BULLET = re.compile(rf"([ \t]*)([{_BULLETS}])[ \t\xa0\u3000]*(?=\S)")
_INDENTS = {"◦": "  ", "○": "  ", "▪": "    "}
_LONGEST_TITLE = 80
_CODE = re.compile(r"\w\(|\s=\s|\w=|[{};]$|^\s*(?:import|from|\$) ", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    """The file's path or the release's address."""
    notes: str
    above: str = ""
    below: str = ""
    """What people wrote around the markers."""
    has_markers: bool = False
    heading_prefix: str = ""
    rest: Rest | None = None
    """What its own front matter says."""
    made_from: str | None = None
    """The fingerprint of the written files when it was published."""
    receipt: Receipt | None = None


def from_release(body: str, tag: str, url: str) -> Source:
    """Read the text of a release on the forge."""
    text = ReleaseText(body, tag, url)
    above, between, below = map(_clean, (text.above, text.between, text.below))
    if text.block is None:
        return Source(name=url, notes=above, receipt=text.receipt)
    return Source(
        name=url,
        notes=between,
        above=above,
        below=below,
        has_markers=True,
        made_from=text.block.fields.get("words", ""),
        receipt=text.receipt,
    )


def from_file(text: str, name: str, version: str, prefix: str) -> Source:
    """Read a file of notes. Of a changelog, take the section of this version."""
    text = without_controls(text)
    written = read_written(text, name, ANY_LANGUAGE)
    if written:
        body = "\n".join(written.document.lines[written.document.body_start :])
        return Source(name=name, notes=_clean(body), rest=written.rest)
    section = _own_section(text, name, version, prefix)
    return Source(
        name=name,
        notes=_clean(section),
        has_markers=bool(_MARKER.search(section)),
        heading_prefix=prefix,
    )


def _clean(text: str) -> str:
    return _as_markdown(_MARKER.sub("", without_controls(clean_lines(text))))


def _own_section(text: str, name: str, version: str, prefix: str) -> str:
    lines = markers.split_lines(_MARKER.sub("", text))
    outline = MARKDOWN.read_outline(lines, name, prefix)
    sections = outline.sections
    own = [section for section in sections if is_same_release(section.name, version)]
    others = [section for section in sections if section not in own]
    if not own:
        if len({section.name for section in others if section.name.count(".") > 1}) > 1:
            raise UsageError(
                Message(
                    "this changelog has no section for {version}, only for {others}",
                    hint="name the release after the file",
                    at=Location(name),
                    version=version,
                    others=listing([section.name for section in others], 5),
                )
            )
        return text
    # A heading inside the notes may name a version too, as "Upgrading from 1.0.0" does.
    others = [other for other in others if not own[0].start < other.start < own[-1].stop]
    level = _level(lines[own[0].heading.start]) if own[0].heading else 0
    others = [o for o in others if o.heading and _is_release(lines[o.heading.start], level)]
    has_title = "".join(lines[: own[0].start]).strip().count("\n") == 0
    if not others and not (has_title and re.match(r"\s*# *(?:change ?log|更新日志)", text, re.I)):
        return text
    stop = min((other.start for other in others if other.start > own[0].start), default=len(lines))
    section = "".join(lines[own[0].start : stop])
    if stop == len(lines):  # The link definitions that close the file are every release's.
        section = "".join(lines[own[0].start : outline.end])
    used = [
        definition[0]
        for definition in _DEFINITION.finditer(text)
        if definition[1].lower() in section.lower() and definition[0] not in section
    ]
    return joined([section, "\n".join(used)])


def _level(heading: str) -> int:
    return len(heading) - len(heading.lstrip("#"))


def _is_release(heading: str, level: int) -> bool:
    """Some tools put a patch release a level down; there, the version comes first."""
    if _level(heading) <= level:
        return True
    return re.match(r"#+ *(?:<small>)?\[?v?\d+\.\d+\.\d+\S* *(?:[-(]|$)", heading) is not None


def _as_markdown(text: str) -> str:
    """Give text that was copied from a page its bullets back, and its titles and code too."""
    document = parse_document(text)
    lines = list(document.lines)
    in_text = {n for block in document.blocks for n in range(block.start, block.stop)}
    bullets = {n for n in in_text if _COPIED_BULLET.match(lines[n])}
    if not bullets:
        return text
    is_plain = not re.search(r"^(?: *```| *~~~|#{2,6} |[-*] )", text, re.MULTILINE)
    for number in range(len(lines)) if is_plain else bullets:
        lines[number] = _with_dash(lines[number])
    if not is_plain:
        return "\n".join(lines)
    chunks = re.split(r"\n(?:[ \t]*\n)+", "\n".join(lines).strip("\n"))
    return "\n\n".join(map(_marked_up, chunks, [*chunks[1:], ""]))


def _with_dash(line: str) -> str:
    bullet = _COPIED_BULLET.match(line)
    if not bullet:
        return line
    return f"{bullet[1] or _INDENTS.get(bullet[2], '')}- {line[bullet.end() :]}"


def _marked_up(chunk: str, following: str) -> str:
    """A page's paragraph is copied as one line, so several lines with a call in them are code."""
    if re.search(r"^\s*- ", chunk, re.MULTILINE):
        return chunk
    if "\n" in chunk:
        if not _CODE.search(chunk):
            return chunk
        indent = "  " if chunk.startswith(" ") else ""
        return f"{indent}```\n{chunk}\n{indent}```"
    is_title = len(chunk) <= _LONGEST_TITLE and not chunk.endswith(tuple(".。:：!！?？"))
    if is_title and following.startswith("- ") and not chunk.startswith(("#", " ")):
        return f"# {chunk}"
    return chunk
