"""What commit messages and a PR's body say about breaking users."""

import re
from collections.abc import Iterable

from relnotes.conventions.bodies import without_comments
from relnotes.text import normalize, one_line

_FOOTER = re.compile(r"^BREAKING[ -]CHANGES?[:：]", re.MULTILINE)
# The note ends at a heading, another footer, or a paragraph that is no list.
_NOTES_END = re.compile(r"\n(?:#|[\w-]+: |BREAKING|[ \t]*\n(?![ \t]*(?:[-*]|\d+\.) ))")
_LIST_ITEM = re.compile(r"^[ \t]*[-*] ", re.MULTILINE)
_DENIALS = {"none", "no", "n/a", "na", "nothing", "false", "无", "否"}


def breaking_note(bodies: Iterable[str]) -> str | None:
    """The text of the first `BREAKING CHANGE:` footer, which may be empty; None without one."""
    for body in bodies:
        if "BREAKING" in body and (footer := _FOOTER.search(text := _own_words(body))):
            note = _NOTES_END.split(text[footer.end() :].lstrip(), maxsplit=1)[0]
            note = one_line(_LIST_ITEM.sub("• ", note))
            if normalize(note) not in _DENIALS:
                return note
    return None


def _own_words(body: str) -> str:
    """Without code, and without the changelogs that bots quote in `<details>`."""
    text = "".join(without_comments(body).split("```")[::2])
    before, _, rest = text.partition("<details")
    return before + rest.rpartition("</details>")[2] * ("</details>" in rest)
