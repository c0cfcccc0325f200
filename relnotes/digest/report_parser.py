"""One report's text, split at its headings."""

import re

from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.settings.schema import DigestRules
from relnotes.text import normalize

BEFORE_HEADINGS = "preface"

_FENCE = re.compile(r" *(`{3,}(?=[^`]*$)|~{3,})")
_PASTED_BULLET = re.compile(r"^([ \t]*)[•◦▪][ \t]*")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•] |\d+[.、)])")
_LIST_MARK = re.compile(r"^\s*(?:[-*+]|\d+[.、)])\s*")
_HTML_COMMENT = re.compile(r"<!--[^<]{0,500}?-->")


class ReportParser:
    """Reads a report by the headings that the config names."""

    def __init__(self, rules: DigestRules) -> None:
        if not rules.fields.done:
            raise UsageError(
                Message("the config names no heading of a report", hint="set digest.fields.done")
            )
        self._headings: dict[str, str] = {}
        for name, headings in vars(rules.fields).items():
            self._headings.update(dict.fromkeys(headings, name))
        self._fields = {normalize(heading): name for heading, name in self._headings.items()}
        self._placeholders = {normalize(text) for text in rules.placeholders}

    def heading(self, line: str) -> tuple[str, str] | None:
        """Return the field that a line opens, and what follows its colon."""
        if line.startswith("    "):
            return None
        label, *rest = re.split("[:：]", line.strip().lstrip("#＃"), maxsplit=1)
        # `姓名 / Name` is how a draft in two languages has it.
        names = {self._fields.get(normalize(part.strip("*#【】 \t"))) for part in label.split("/")}
        name = names.pop() if len(names) == 1 else None
        value = "".join(rest).strip()
        if label.count("**") == 1:  # The bold closes after the colon.
            value = value.replace("**", "", 1).strip()
        return (name, value) if name else None

    def read(self, text: str) -> dict[str, str]:
        """Return the text of each field that has a heading. One left blank is empty."""
        found: dict[str, list[str]] = {}
        field = BEFORE_HEADINGS
        fence = ""
        level = 0
        has_list = False
        for line in text.split("\n"):
            fence = _fence_after(line, fence)
            is_in_item = has_list and line.startswith("  ") and not _level(line)
            opened = None if fence or is_in_item else self.heading(line)
            has_list = has_list or bool(_LIST_ITEM.match(line))
            # In the work itself, a field's name with text after it or as a sub-heading is text.
            if opened and _is_within(field, opened[0]) and (opened[1] or _level(line) > level):
                opened = None
            if opened and not (opened[1] and opened[0] in found):
                field = opened[0]
                level = _level(line)
                has_list = False
                found.setdefault(field, []).append(opened[1])
            else:
                own = line if fence else _PASTED_BULLET.sub(r"\1- ", line)
                found.setdefault(field, []).append(own.rstrip())
        return {
            field: "" if all(map(self._is_blank, lines)) else "\n".join(lines).strip("\n")
            for field, lines in found.items()
        }

    def read_mail(self, text: str) -> dict[str, str]:
        """Read a report that a mail program may have put on one line."""
        headings = "|".join(map(re.escape, sorted(self._headings, key=len, reverse=True)))
        fields = self.read(text)
        if "done" in fields:
            return fields
        return self.read(re.sub(rf"(?<!\S)({headings})[:：]?(?!\S) ?", r"\n\1\n", text))

    def _is_blank(self, line: str) -> bool:
        words = _LIST_MARK.sub("", _HTML_COMMENT.sub("", line)).strip("*。.()（） \t\u3000")
        return not words or normalize(words.rpartition("/")[2]) in self._placeholders


def _fence_after(line: str, fence: str) -> str:
    """Return the code fence that is open after this line, given the one before it."""
    marks = _FENCE.match(line)
    if not marks:
        return fence
    if not fence:
        return marks[1]
    return "" if marks[1].startswith(fence) else fence


def _level(line: str) -> int:
    return len(line.lstrip()) - len(line.lstrip().lstrip("#＃"))


def _is_within(field: str, opened: str) -> bool:
    return field in ("done", "next") and opened in ("name", "project")
