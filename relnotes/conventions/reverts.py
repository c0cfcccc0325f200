"""What a change's message says that it reverts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from relnotes.changes.access import Conventions
from relnotes.conventions.backports import count_bullets
from relnotes.conventions.titles import split_brackets
from relnotes.records import Change

_ID = r"([0-9a-f]{7,64})"
_GITS_LINE = re.compile(rf"^This reverts\s+commit\s+{_ID}(?:\.|, reversing|[ \t]*$)", re.MULTILINE)
_ID_IN_PROSE = re.compile(rf"\breverts? (?:the )?(?:commit )?`?{_ID}\b", re.IGNORECASE)
_QUOTED = re.compile(r"(?:revert: ?)?(revert|reapply|reland):? ?[\"“](.+)", re.IGNORECASE)
_PREFIXED = re.compile(r"revert(?:\([^()]{0,60}\))?[:：] ?(.+)", re.IGNORECASE)
_SAYS_SO = re.compile(r"revert|reapply|reland|u(?<!\wu)ndo\b|roll ?back|back out|回滚|回退|撤销")
_PARTIAL = re.compile(r"\bpart(?:ial|ially|ly)\b|\bparts? of\b|部分", re.IGNORECASE)
_PARTLY_REVERTS = re.compile(r"\bpart(?:ial|ially|ly) revert|reverts? (?:a )?parts? of", re.I)


class Revert(NamedTuple):
    commits: tuple[str, ...] = ()
    prs: tuple[int, ...] = ()
    title: str | None = None
    in_prose: bool = False
    """It is not in the words of git or a forge, so it may do more, or less, than revert."""


def read_reverts(changes: Iterable[Change], conventions: Conventions) -> dict[str, Revert]:
    """The reverts among the changes, by the commit that landed each."""
    reader = RevertReader(conventions)
    return {change.head.id: revert for change in changes if (revert := reader.read(change))}


class RevertReader:
    def __init__(self, conventions: Conventions) -> None:
        pr_prefix = re.escape(conventions.pr_prefix)
        own = f"(?:{re.escape(conventions.project_path)})?" if conventions.project_path else r"\S*?"
        link = f"|{re.escape(conventions.pulls_url)}" if conventions.pulls_url else ""
        reference = rf"(?:pr ?|(?:pull|merge) request )?(?:{own}{pr_prefix}{link})(\d{{1,18}})\b"
        self._numbered = re.compile(rf"(.*)\({pr_prefix}(\d{{1,18}})\)")
        self._merge = re.compile(rf"Merge pull request {pr_prefix}(\d{{1,18}}) ")
        self._forges_line = re.compile(
            rf"^(?:this (?=reverts merge request))?reverts?:? {reference}\.?[ \t]*$", re.I | re.M
        )
        self._in_prose = re.compile(
            rf"^\W{{0,4}}(?:this (?:\w+ )?)?reverts?:? {reference}", re.I | re.M
        )
        self._in_title = re.compile(rf"{pr_prefix}(\d{{1,18}})\b")

    def read(self, change: Change) -> Revert | None:
        own = self._read_message(change.title, change.body)
        if not change.head.is_merge:
            return own
        inner = [self._read_message(commit.subject, commit.body) for commit in change.work]
        if not own and not (inner and all(inner)):
            return None
        found = [revert for revert in (own, *inner) if revert]
        return found[0]._replace(
            commits=tuple(commit for revert in found for commit in revert.commits),
            in_prose=found[0].in_prose and not all(r and not r.in_prose for r in inner or [None]),
        )

    def _read_message(self, title: str, body: str) -> Revert | None:
        says_so = _SAYS_SO.search(title.lower())
        # A squash that lists a revert among its commits is other work.
        if not says_so and ("everts" not in body or count_bullets(body)):
            return None
        rest = split_brackets(title)[1]
        quoted, after = self._read_quote(rest)
        if _PARTIAL.search(after) or _PARTLY_REVERTS.search(body):
            return None
        commits = tuple(_GITS_LINE.findall(body))
        prs = _numbers(self._forges_line, f"{rest}\n{body}")
        if quoted or commits or prs:
            return Revert(commits, prs or (quoted.prs if quoted else ()), quoted and quoted.title)
        if not says_so:
            return None
        prefixed = _PREFIXED.match(rest)
        prs = _numbers(self._in_prose, body) or _numbers(self._in_title, rest)
        prose = Revert(
            tuple(_ID_IN_PROSE.findall(body)), prs, prefixed[1] if prefixed else None, True
        )
        return prose if any(prose[:3]) else None

    def _read_quote(self, title: str) -> tuple[Revert | None, str]:
        """What `Revert "…"` names, and the title's words outside the quotes."""
        quoted = _QUOTED.match(title)
        if not quoted:
            return None, title
        # A subject that was cut short has lost its closing quote.
        closing = max(quoted[2].rfind('"'), quoted[2].rfind("”"))
        inside, after = (
            (quoted[2][:closing], quoted[2][closing:]) if closing > 0 else (quoted[2], "")
        )
        if quoted[1].lower() != "revert":
            return Revert(title=f'Revert "{inside}"'), after
        if numbered := self._numbered.fullmatch(inside):
            return Revert(prs=(int(numbered[2]),), title=numbered[1].strip()), after
        merge = self._merge.match(inside)
        return Revert(prs=(int(merge[1]),) if merge else (), title=inside), after


def _numbers(pattern: re.Pattern[str], text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, pattern.findall(text))))
