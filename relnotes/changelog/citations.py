"""The PRs that finished notes cite, as people and their tools write them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from relnotes.changelog.notes_lines import NotesLine
from relnotes.conventions.references import DIGITS, PULL_FOLDER, follows_closing_word
from relnotes.forge.site import Site
from relnotes.rendering.markdown import blank_code
from relnotes.text import has_chinese

_PULL_PAGE = re.compile(rf"/(?:{PULL_FOLDER}|(?P<issue>issues))/(?P<number>{DIGITS})")
# :pr:`7` in Sphinx, and {pr}`7` in MyST.
_ROLE = re.compile(r"(?<!`)[:{](?P<name>[A-Za-z][\w-]{0,20})[:}]`(?P<target>[^`]{1,300})`")
_PULL_ROLE = re.compile(r"(?:gh|github|gl)?[-_]?(?:pr|pull|pull[-_]?request|mr|merge[-_]?request)")
_ISSUE_ROLE = re.compile(r"(?:gh|github)?[-_]?issue")
_EITHER_ROLE = ("gh", "github")
_ROLE_TARGET = re.compile(rf"(?P<project>[\w.-]+/[\w.-]+(?=[#!]))?[#!]?(?P<number>{DIGITS})")
_RST_LINK = re.compile(r"(?<![`\w])`([^`<>]{1,300})(?:<([^`<>\s]{1,500})>)?`__?(?![A-Za-z0-9])")
_NUMBER_AS_TEXT = re.compile(rf"\W*(?:pr|mr|gh|pull request)?\W*({DIGITS})\W*", re.IGNORECASE)
_IN_A_LIST = re.compile(r"[\s,、&\[\]]*(?:(?:and|和)[\s\[]*)?")


@dataclass(frozen=True, kw_only=True)
class Citation:
    """One mention of a PR in the notes."""

    number: int
    line: int
    document: tuple[int, str]
    summary: str
    is_chinese: bool
    """Paired notes say a thing once in each language."""
    may_be_issue: bool
    """It is written as issues are too: `GH-7`, or a link to `/issues/7`."""
    is_aside: bool
    """It follows a closing word or is called an issue, so it does not say what was released."""
    text_number: int | None = None
    """The number that the link's text gives, where that is another."""


def find_citations(
    lines: Iterable[NotesLine], site: Site, titles: Mapping[int, str]
) -> Iterator[Citation]:
    """Find the PRs that the lines cite. A number in a cited PR's own title is no citation."""
    reader = _LineReader(site)
    above = ""
    for line in lines:
        found = reader.read(line, above)
        above = line.text
        in_titles: set[int] = set()
        for citation in found:
            in_titles |= set(reader.bare(titles.get(citation.number, ""))) - {citation.number}
        in_titles -= {int(page["number"]) for page in _PULL_PAGE.finditer(line.text)}
        yield from (citation for citation in found if citation.number not in in_titles)


class _LineReader:
    def __init__(self, site: Site) -> None:
        self._prefix = site.pr_prefix
        self._shares_numbers = site.pr_prefix == "#"  # Else issues are counted apart from PRs.
        self._project = f"/{site.project_path}/".lower() if site.project_path else ""
        number = rf"(?<![/&]){re.escape(site.pr_prefix)}(?P<number>{DIGITS})(?![A-Za-z0-9])"
        self._bare = re.compile(number)
        self._piece = re.compile(
            r"\[(?P<text>[^\[\]]{0,300})\]\((?P<target>[^()\s]{1,500})[^()]{0,200}\)"
            r"|(?P<address>https?://[!-'*-~]{1,500})"
            rf"|(?<![A-Za-z0-9/-])(?i:gh)-(?P<either>{DIGITS})(?![A-Za-z0-9])"
            rf"|(?P<project>(?<![\w.-])[A-Za-z0-9_.-]{{1,60}}/[A-Za-z0-9_.-]{{1,100}})?{number}"
        )

    def bare(self, text: str) -> list[int]:
        """Return each number that is written as `#12`."""
        return [int(number) for number in self._bare.findall(text)]

    def read(self, line: NotesLine, above: str) -> list[Citation]:
        """Return the line's citations. `above` is the line before it."""
        text = _RST_LINK.sub(_as_markdown_link, _ROLE.sub(self._without_role, line.text))
        text = unicodedata.normalize("NFKC", blank_code(text))
        is_chinese = has_chinese(line.text)
        found = []
        seen = set()
        # A closing word may end the line above, but a heading such as "Fixes" is none.
        is_aside = follows_closing_word(f"{above} ") and not above.lstrip("#* ").istitle()
        end = 0
        for piece in self._piece.finditer(text):
            between = text[end : piece.start()]
            end = piece.end()
            goes_on = is_aside and _IN_A_LIST.fullmatch(between) is not None
            is_aside = goes_on or follows_closing_word(between.removesuffix("["))
            cited = self._cited(piece)
            if cited is None or (piece["address"] and cited[0] in seen):  # `#12 (https://…/12)`
                continue
            number, may_be_issue = cited
            seen.add(number)
            citation = Citation(
                number=number,
                line=line.number,
                document=line.document,
                summary=line.summary,
                is_chinese=is_chinese,
                may_be_issue=may_be_issue,
                is_aside=is_aside,
            )
            shown = _NUMBER_AS_TEXT.fullmatch(piece["text"] or "")
            if shown and int(shown[1]) != number:
                citation = replace(citation, text_number=int(shown[1]))
            found.append(citation)
        return found

    def _cited(self, piece: re.Match[str]) -> tuple[int, bool] | None:
        """Return the number of this project that a piece names, and whether it may be an issue."""
        if piece["either"]:
            return (int(piece["either"]), True) if self._shares_numbers else None
        if piece["number"]:
            is_own = not piece["project"] or f"/{piece['project'].lower()}/" == self._project
            return (int(piece["number"]), False) if is_own else None
        address = piece["target"] or piece["address"]
        page = _PULL_PAGE.search(address)
        if page is None or self._project not in address.lower():
            return None
        if page["issue"] and not (piece["text"] and self._shares_numbers):
            return None
        return int(page["number"]), bool(page["issue"])

    def _without_role(self, role: re.Match[str]) -> str:
        """Write a role's numbers as plain text does."""
        name = role["name"].lower()
        if _PULL_ROLE.fullmatch(name):
            form = "{project}" + self._prefix + "{number}"
        elif _ISSUE_ROLE.fullmatch(name):
            form = "issue {project}#{number};"
        elif name in _EITHER_ROLE:
            form = "{project}GH-{number}"
        else:
            return role[0]
        targets = role["target"].rpartition("<")[2].removesuffix(">").split(",")
        matches = filter(None, (_ROLE_TARGET.fullmatch(target.strip()) for target in targets))
        return ", ".join(form.format_map(match.groupdict("")) for match in matches)


def _as_markdown_link(link: re.Match[str]) -> str:
    return f"[{link[1].strip()}]({link[2]})" if link[2] else link[1]
