"""reStructuredText and plain text as Markdown, line for line, so that one set of rules limits
what `--force` replaces."""

import re
from collections.abc import Sequence

from relnotes.changelog.rst import RULE
from relnotes.changelog.syntax import MARKDOWN, RST, Syntax

# A link's target, a footnote or a substitution.
_RST_DEFINITION = re.compile(r"\.\. (?:_[^:]+: +\S|\[\S+\] |\|[^|]+\| )")
_RST_COMMENT = re.compile(r"\.\. (?![\w:-]+::)")
# It names the release before, and opens the list.
_LEAD_IN = re.compile(r"changes since .*:\s*", re.IGNORECASE)


def markdown_view(lines: Sequence[str], syntax: Syntax) -> Sequence[str]:
    """Return for each line one that plays the same part in Markdown."""
    if syntax is MARKDOWN:
        return lines
    scan = syntax.scan(lines)
    view = [_line(line, syntax) for line in lines]
    for number in scan.code:
        view[number] = "    code\n"
    for heading in scan.headings:
        for number in heading.lines:
            view[number] = "\n"
        view[heading.lines.start] = f"{'#' * min(heading.level, 6)} {heading.text}\n"
    return view


def definitions_in(lines: Sequence[str], syntax: Syntax) -> list[str]:
    """Return the lines that define what any other section may use, such as a link."""
    if syntax is not RST:
        return [line.rstrip() for line in lines if syntax.definition.match(line)]
    kept = []
    is_kept = False
    for line in lines:
        if line[:1].strip():
            is_kept = bool(_RST_DEFINITION.match(line) or syntax.anchor.fullmatch(line))
        if is_kept and line.strip():
            kept.append(line.rstrip())
    return kept


def _line(line: str, syntax: Syntax) -> str:
    if RULE.fullmatch(line):
        return "***\n"
    if syntax is RST and (syntax.anchor.fullmatch(line) or _RST_DEFINITION.match(line)):
        return "[label]: address\n"
    if syntax is RST and _RST_COMMENT.match(line):
        return "<!-- comment -->\n"
    if _LEAD_IN.fullmatch(line):
        return "Changes:\n"
    if line.lstrip().startswith(("```", "~~~", "<")):  # Markdown would hide what follows.
        return f"\\{line.lstrip()}"
    return line
