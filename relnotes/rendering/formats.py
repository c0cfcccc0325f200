"""What differs between the formats that a template makes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape as escape_html

from relnotes.rendering import markdown, rst
from relnotes.text import without_ci_commands


@dataclass(frozen=True)
class TextFormat:
    """A format's built-in template, and how it writes text, links and prose."""

    name: str
    template: str
    escape: Callable[[str], str]
    link: Callable[[str, str], str]
    """From a reference and an address, which are ours."""
    divider: str | None
    """What stands between two languages' documents. None when one page holds both."""

    def prose(self, text: str, level: int) -> str:
        """Convert people's Markdown to this format, with its top headings at `level`."""
        from relnotes.rendering import prose  # Its parser is slow to import.

        convert: Callable[[str, int], str] = getattr(prose, f"as_{self.name}")
        return convert(text, level)


def _html(text: str) -> str:
    pieces = []
    for part, is_code in markdown.split_code(text):
        if is_code:
            pieces.append(f"<code>{escape_html(markdown.code_content(part))}</code>")
        else:
            pieces.append(escape_html(part))
    # GitHub Actions would obey a leading `::`, and `##[` anywhere.
    return re.sub("^:", "&#58;", "".join(pieces)).replace("##[", "##&#91;")


MARKDOWN = TextFormat("markdown", "markdown.md.j2", markdown.escape, "[{}]({})".format, "\n---\n\n")
FORMATS = {
    "markdown": MARKDOWN,
    "rst": TextFormat("rst", "notes.rst.j2", rst.escape, rst.link, "\n"),
    "text": TextFormat("text", "notes.txt.j2", without_ci_commands, "{} <{}>".format, "\n\n"),
    "html": TextFormat("html", "page.html.j2", _html, '<a href="{1}">{0}</a>'.format, None),
}
