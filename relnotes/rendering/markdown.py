"""Untrusted text as GitHub Flavored Markdown that renders as it was written.

Only what would change the rendering is escaped, so that the source stays readable.
"""

import re
from collections.abc import Iterator

_BACKTICKS = re.compile(r"`+")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_MAY_BE_SPECIAL = re.compile(r"[\\`*<&\[\]:~$@]|_(?:(?![^\W_])|(?<![^\W_]_))|[wW]{3}")
_SPECIAL = re.compile(
    "|".join(
        [
            rf"\\(?={_PUNCTUATION}|$)",
            r"`",
            r"(?<! )\*|\*(?! )",
            r"(?P<underscores>_+)",
            r"<(?![ =]|$)",
            r"&(?=#?\w+;)",
            r"(?<=\])[(:]",  # a link, an image, or the definition of one
            r"(?<=##)\[",  # GitHub Actions obeys `##[command]` anywhere in a line
            r"\[(?=\^)",  # a footnote
            r":(?=//)|(?<=[wW]{3})\.",  # an address, which would be linked
            r"[~$\[\]]",  # only in some company: see _harmless
            r"(?P<mention>@)(?=[\w.-])",
        ]
    )
)
# What opens a block at the start of a line, and `::`, which opens a command of GitHub Actions.
_LEADING = re.compile(r"#{1,6}(?= |$)|>|[-+](?= |$)|[-=][-= ]*$|:(?=:)|\d{1,9}(?=[.)](?: |$))")
_CHECKBOX = re.compile(r"\[[ xX]\]")
# Even in a code span these would reach a runner, or look like one of our markers.
_UNSAFE_IN_CODE = re.compile(r"##\[|<!--")


def escape(text: str) -> str:
    """Escape one line of text. Its code spans stay code spans."""
    if not _MAY_BE_SPECIAL.search(text):
        return _escape_edges(text)
    if "`" not in text:
        return _escape_edges(_escape_plain(text, _harmless(text)))
    parts = list(split_code(text))
    # After a stray backtick GitHub's parser can miss the spans that follow.
    has_stray = any("`" in part for part, is_code in parts if not is_code)
    harmless = _harmless("".join(part for part, is_code in parts if not is_code))
    pieces = []
    for part, is_code in parts:
        if not is_code:
            pieces.append(_escape_plain(part, harmless))
        elif has_stray or _UNSAFE_IN_CODE.search(part):
            code = code_content(part)
            pieces.append(f"<code>{_escape_plain(code, '')}</code>")
        else:
            pieces.append(part)
    return _escape_edges("".join(pieces))


def split_code(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the text in parts, each with whether it is a code span."""
    runs = list(_BACKTICKS.finditer(text))
    closer: dict[int, re.Match[str]] = {}
    next_of_length: dict[int, re.Match[str]] = {}
    for run in reversed(runs):
        if len(run[0]) in next_of_length:
            closer[run.start()] = next_of_length[len(run[0])]
        next_of_length[len(run[0])] = run
    done = 0
    for run in runs:
        end = closer.get(run.start())
        if end and run.start() >= done:
            yield text[done : run.start()], False
            yield text[run.start() : end.end()], True
            done = end.end()
    yield text[done:], False


def blank_code(text: str) -> str:
    """Blank the code spans, and keep every other character in its place."""
    if "`" not in text:
        return text
    return "".join("`" * len(part) if is_code else part for part, is_code in split_code(text))


def code_content(span: str) -> str:
    """Return a code span without its backticks and its padding."""
    code = span.strip("`")
    is_padded = code.startswith(" ") and code.endswith(" ") and code.strip()
    return code[1:-1] if is_padded else code


def _harmless(plain: str) -> str:
    """The marks that do nothing in this line. Two `~` strike through, and two `$` are maths."""
    lone = "".join(mark for mark in "~$" if plain.count(mark) == 1)
    return lone + ("[]" if _are_balanced(plain) else "")


def _escape_plain(part: str, harmless: str) -> str:
    def replace(match: re.Match[str]) -> str:
        found = match[0]
        if match["mention"]:
            return "@<!---->"  # GitHub finds mentions after parsing, so a backslash cannot help.
        if part.startswith("<!--", match.start()):
            return "&lt;"  # Not even the source may hold what looks like one of our markers.
        if match["underscores"]:
            before = part[match.start() - 1 : match.start()]
            after = part[match.end() : match.end() + 1]
            return found if before.isalnum() and after.isalnum() else "\\_" * len(found)
        if found in harmless:
            return found
        return "\\" + found

    return _SPECIAL.sub(replace, part)


def _are_balanced(text: str) -> bool:
    """Whether brackets pair up, so that they cannot end a link that the text is put in."""
    if "[" not in text:
        return "]" not in text
    if "##[" in text or "[^" in text:
        return False
    depth = 0
    for bracket in re.findall(r"[\[\]]", text):
        depth += 1 if bracket == "[" else -1
        if depth < 0:
            return False
    return depth == 0


def _escape_edges(line: str) -> str:
    kept = line.rstrip("#")
    if kept != line and kept.endswith(" "):  # The marks would close a heading.
        line = f"{kept}\\{line[len(kept) :]}"
    if _CHECKBOX.match(line):
        return f"\\[{line[1]}\\]{line[3:]}"
    if leading := _LEADING.match(line):
        position = leading.end() if line[0].isdigit() else 0
        return f"{line[:position]}\\{line[position:]}"
    return line
