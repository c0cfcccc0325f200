"""The keys of release-drafter that say how the notes look."""

import re

from relnotes.messages import Message
from relnotes.settings.convert.reader import Config, Conversion, Reader, filled
from relnotes.settings.replacements import read_search
from relnotes.settings.schema import BODY_VARIABLES, LINE_VARIABLE, LINE_VARIABLES

_USUAL_LINE = "* $TITLE (#$NUMBER) $AUTHORS"
_BODY_KEYS = {
    "category-template": "heading",
    "no-changes-template": "no_changes",
    "no-contributors-template": "no_contributors",
    "new-contributor-template": "newcomer",
    "no-new-contributor-template": "no_newcomers",
}


def convert_looks(root: Reader, conversion: Conversion) -> Config:
    """Return our `line`, `body` and `replacements`."""
    line = _line(root, conversion)
    body = _body(root, conversion)
    replacements = _replacements(root, conversion)
    if body or replacements:
        # Both were written for whole titles, with their prefixes and brackets.
        line = re.sub(r"\$TITLE\b", "$FULL_TITLE", line or _USUAL_LINE)
    return filled(line=line, body=body, replacements=replacements)


def _line(root: Reader, conversion: Conversion) -> str | None:
    line = root.text("change-template")
    for name in LINE_VARIABLE.findall(line or ""):
        if name not in LINE_VARIABLES:
            conversion.unused.append(Message("${name} in change-template", name=name))
            line = re.sub(rf" ?\(\${name}\)| ?\${name}\b", "", line or "")
    return line


def _body(root: Reader, conversion: Conversion) -> Config:
    parts = filled(**{ours: root.text(theirs) for theirs, ours in _BODY_KEYS.items()})
    header, template, footer = (root.text(key) or "" for key in ("header", "template", "footer"))
    if not (parts or header or template or footer):
        return {}
    text = header + (template or "$CHANGES\n") + footer
    names = LINE_VARIABLE.findall(text)
    if "CHANGES" not in names:
        conversion.remarks.append(Message("the template has no $CHANGES, so they come after it"))
        text = text.rstrip("\n") + "\n\n$CHANGES\n"
    for name in names:
        if name.startswith(("NEXT_", "RESOLVED_")) and name not in BODY_VARIABLES:
            conversion.unused.append(Message("${name} in template", name=name))
    return {"text": text, **parts}


def _replacements(root: Reader, conversion: Conversion) -> list[Config]:
    replacements = []
    for replacer in root.children("replacers"):
        with replacer:
            search = replacer.text("search")
            replace = replacer.text("replace")
        if not search:
            raise replacer.node.error(Message("this replacement has no 'search'", hint="add one"))
        try:
            read_search(search)
        except re.error as error:
            conversion.unused.append(
                Message("the replacer {search} ({error})", search=search, error=error.msg)
            )
        else:
            replacements.append(filled(search=search, replace=replace))
    return replacements
