"""What a change's message says that it reverts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from relnotes.core.ports import Conventions
from relnotes.core.titles import split_brackets
from relnotes.records import Change

_REVERTED_COMMIT = re.compile(r"^This reverts\s+commit\s+([0-9a-f]{7,64})\b", re.MULTILINE)
_QUOTED = re.compile(r"(?:revert: ?)?(revert|reapply|reland):? ?[\"“](.+)", re.IGNORECASE)
_NAMES_A_REVERT = re.compile(r"revert|reapply|reland|回滚|回退|撤销", re.IGNORECASE)
_PARTIAL = re.compile(r"\bpart(?:ial|ially|ly)? (?:revert|of)\b|revert(?:s|ed)? parti|部分", re.I)
_SQUASH_BULLET = re.compile(r"^\* ", re.MULTILINE)


class Revert(NamedTuple):
    commits: tuple[str, ...] = ()
    pr: int | None = None
    title: str | None = None


def read_reverts(changes: Iterable[Change], conventions: Conventions) -> dict[str, Revert]:
    """The reverts among the changes, by the commit that landed each."""
    reader = RevertReader(conventions)
    return {change.head.id: revert for change in changes if (revert := reader.read(change))}


class RevertReader:
    def __init__(self, conventions: Conventions) -> None:
        sigil = re.escape(conventions.sigil)
        self._numbered = re.compile(rf"(.*)\({sigil}(\d{{1,18}})\)")
        self._only_number = re.compile(
            rf"revert:? (?:pr ?|pull request )?{sigil}(\d{{1,18}})", re.IGNORECASE
        )
        self._merge = re.compile(rf"Merge pull request {sigil}(\d{{1,18}}) ")

    def read(self, change: Change) -> Revert | None:
        """None unless the change is a revert and nothing else."""
        own = self._read_message(change.title, change.head.body)
        if not change.head.is_merge:
            return own
        inner = [self._read_message(commit.subject, commit.body) for commit in change.work]
        if not own and not (inner and all(inner)):
            return None
        named = [commit for revert in (own, *inner) if revert for commit in revert.commits]
        return (own or inner[0] or Revert())._replace(commits=tuple(named))

    def _read_message(self, title: str, body: str) -> Revert | None:
        says_so = _NAMES_A_REVERT.search(title)
        if not says_so and "This reverts" not in body:
            return None
        rest = split_brackets(title)[1]
        quoted = _QUOTED.match(rest)
        if not quoted and (_PARTIAL.search(rest) or (not says_so and _SQUASH_BULLET.search(body))):
            return None  # It reverts something on its way to doing something else.
        revert = Revert(tuple(_REVERTED_COMMIT.findall(body)))
        if number := self._only_number.fullmatch(rest):
            return revert._replace(pr=int(number[1]))
        if not quoted:
            return revert if revert.commits else None
        # A subject that was cut short has lost its closing quote.
        closing = max(quoted[2].rfind('"'), quoted[2].rfind("”"))
        inside = quoted[2][:closing] if closing > 0 else quoted[2]
        if quoted[1].lower() != "revert":
            return revert._replace(title=f'Revert "{inside}"')
        if numbered := self._numbered.fullmatch(inside):
            return revert._replace(pr=int(numbered[2]), title=numbered[1].strip())
        merge = self._merge.match(inside)
        return revert._replace(pr=int(merge[1]) if merge else None, title=inside)
