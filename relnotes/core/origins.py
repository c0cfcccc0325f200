"""What a commit's message says it is a copy of."""

import re

from relnotes.core.ports import Conventions
from relnotes.records import Commit

_PICKED_COMMIT = re.compile(
    r"(?:cherry[- ]?picked|backported) from (?:commit )?([0-9a-f]{64}|[0-9a-f]{40})\b", re.I
)
_KEYWORD = r"(?:cherr?y[-_ ]?pick(?:ed|s)?|back[- ]?port(?:ed|s)?|picked(?= from))"
_FILLER = r"(?:[\s:：-]{0,3}(?:of|from|for|prs?|pull requests?)\b){0,3}[\s:：-]{0,3}"
_AND = r"(?:\s{0,3}(?:,|，|、|&|and|, and)?\s{0,3})"
# Words before the keyword that make it less than a whole copy.
_HEDGE = re.compile(r"\b(?:partial|partly|part of|mainly|mostly|not|will|revert)|n't|部分", re.I)
_DIGITS = r"\d{1,18}(?![\d.]\d)"
_LONGEST_TITLE = 1000


def picked_from(commit: Commit) -> list[str]:
    """The commits that `git cherry-pick -x` names."""
    return _PICKED_COMMIT.findall(commit.body) if "ed from " in commit.body else []


class OriginReader:
    """Finds the numbers of the PRs that a backport names. Some may be issues."""

    def __init__(self, conventions: Conventions) -> None:
        sigil = re.escape(conventions.sigil)
        # A link counts only if it leads to this project: a fork's PRs cite their upstream's.
        link = f"|{re.escape(conventions.pulls_url)}" if conventions.pulls_url else ""
        reference = rf"(?:{sigil}{link}){_DIGITS}"
        references = rf"{reference}(?:{_AND}{reference}){{0,50}}"
        self._number = re.compile(rf"(?:{sigil}{link}|^)({_DIGITS})", re.I)
        self._ending = re.compile(rf"[(（](?:from (?:pr ?)?)?({references})[)）]\s*$", re.I)
        self._declared = re.compile(rf"{_KEYWORD}{_FILLER}({references})", re.I)
        self._bare = re.compile(
            rf"{_KEYWORD}(?:{_FILLER}pr[- ]?({_DIGITS})|[ -]({_DIGITS})(?=[\]】]))", re.I
        )
        self._bullet = re.compile(rf"^\* (.{{1,300}})\({sigil}({_DIGITS})\)$", re.M)

    def split_title(self, title: str) -> tuple[str, set[int]]:
        """`Fix (#12)` and `Fix (from #12)` give `Fix` and 12."""
        numbers: set[int] = set()
        while len(title) <= _LONGEST_TITLE and (ending := self._ending.search(title)):
            numbers.update(map(int, self._number.findall(ending[1])))
            title = title[: ending.start()]
        return title.strip(), numbers

    def declared(self, title: str, body: str) -> set[int]:
        """The numbers after words such as `cherry-pick of` and `Backport:`."""
        numbers = {int(a or b) for a, b in self._bare.findall(title)}
        for text in (title, body):
            lowered = text.lower()
            if "pick" not in lowered and "back" not in lowered:
                continue
            for match in self._declared.finditer(text):
                lead = re.split(r"[.\n。]", text[max(0, match.start() - 30) : match.start()])[-1]
                if not _HEDGE.search(lead):
                    numbers.update(map(int, self._number.findall(match[1])))
        return numbers

    def squashed(self, body: str) -> list[tuple[int, str]]:
        """The PRs whose commits a squash lists as `* Title (#12)`."""
        return [(int(number), title.strip()) for title, number in self._bullet.findall(body)]
