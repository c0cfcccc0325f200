"""What a commit's message says it is a copy of."""

import re

from relnotes.changes.access import Conventions
from relnotes.records import Commit

_PICKED_COMMIT = re.compile(
    r"(?:cherry[- ]?picked|backported) from (?:commit )?([0-9a-f]{64}|[0-9a-f]{40})\b", re.I
)
_KEYWORD = r"(?:cherr?y[-_ ]?pick(?:ed|s)?|back[- ]?port(?:ed|s)?|pick(?:ed)?(?= from))"
_FILLER = (
    r"(?:[\s:：-]{0,3}(?:of|from|for|prs?|pull requests?|main|master|develop)\b){0,4}[\s:：-]{0,3}"
)
_AND = r"(?:[\s,，、&]|and){0,8}+"
# Words before the keyword that make it less than a whole copy, or none.
_HEDGE = re.compile(
    r"\b(?:partial|partly|part of|mainly|mostly|revert|(?:no|not|cannot|will|to)\b)|n't|部分", re.I
)
# In a body it must be a statement about this change: "Backport of", "This PR is a clean ...".
_STATEMENT = re.compile(
    r"\W*(?:this(?: \S+){0,6}|(?:an? )?(?:clean|manual|auto\w*))?\W*", re.IGNORECASE
)
_PORT = re.compile(r"back[- ]?port")
_DIGITS = r"\d{1,18}+(?!\.?\d)"
_MOST_MENTIONS = 50
_LONGEST_TITLE = 1000


def picked_from(commit: Commit) -> list[str]:
    """The commits that `git cherry-pick -x` names."""
    body = commit.body
    may_say = "ed from " in body and ("icked from " in body or "orted from " in body)
    return _PICKED_COMMIT.findall(body) if may_say else []


def count_bullets(body: str) -> int:
    """How many commits a squash's body lists."""
    return f"\n{body}".count("\n* ")


class BackportReader:
    """Finds the numbers of the PRs that a backport names. Some may be issues."""

    def __init__(self, conventions: Conventions) -> None:
        pr_prefix = re.escape(conventions.pr_prefix)
        # A link counts only if it leads to this project: a fork's PRs cite their upstream's.
        link = f"|{re.escape(conventions.pulls_url)}" if conventions.pulls_url else ""
        reference = rf"(?:{pr_prefix}{link}){_DIGITS}"
        references = rf"{reference}(?:{_AND}{reference}){{0,50}}"
        self._number = re.compile(rf"(?:{pr_prefix}{link}|^)({_DIGITS})", re.I)
        self._ending = re.compile(rf"[(（](from (?:pr ?)?)?({references})[)）]\s*$", re.I)
        self._declared = re.compile(rf"{_KEYWORD}{_FILLER}({references})", re.I)
        # A pattern that starts with a literal is searched for many times faster.
        self._short = re.compile(rf"{pr_prefix}(?<![\w/]{pr_prefix})({_DIGITS})")
        self._linked = re.compile(rf"(?:(?!){link})({_DIGITS})", re.I)
        self._keyword = re.compile(_KEYWORD, re.I)
        self._bare = re.compile(
            rf"{_KEYWORD}(?:{_FILLER}pr[- ]?({_DIGITS})|[ -]({_DIGITS})(?=[\]】]))", re.I
        )
        self._opening = f"({conventions.pr_prefix}"
        self._bullet = re.compile(rf"\n\* (.{{1,300}})\({pr_prefix}({_DIGITS})\)$", re.M)

    def read(self, title: str, body: str) -> tuple[str, set[int], set[int]]:
        """The title without its ending, the numbers that it cites, and those of its origins.

        `Fix (#12)` only cites 12. `Fix (from #12)` and `Backport of #12` name an origin.
        """
        cited: set[int] = set()
        may_say = "pick" in title.lower() or "port" in title.lower()
        declared = {int(a or b) for a, b in self._bare.findall(title)} if may_say else set()
        declared |= self._stated(title, in_body=False) | self._stated(body, in_body=True)
        if not title.rstrip().endswith((")", "）")):
            return title.strip(), cited, declared
        is_backport = self._keyword.search(title)
        while len(title) <= _LONGEST_TITLE and (ending := self._ending.search(title)):
            numbers = declared if is_backport or ending[1] else cited
            numbers.update(map(int, self._number.findall(ending[2])))
            title = title[: ending.start()]
        return title.strip(), cited, declared

    def _stated(self, text: str, *, in_body: bool) -> set[int]:
        numbers: set[int] = set()
        lowered = text.lower()
        if "pick" not in lowered and not _PORT.search(lowered):
            return numbers
        for match in self._declared.finditer(text):
            before = text[max(0, match.start() - 80) : match.start()]
            lead = re.split(r"\. |[\n。(]", before)[-1]
            if not _HEDGE.search(lead) and (not in_body or _STATEMENT.fullmatch(lead)):
                numbers.update(map(int, self._number.findall(match[1])))
        return numbers

    def mentioned(self, body: str) -> set[int]:
        linked = self._linked.findall(body) if "://" in body else ()
        return set(map(int, [*self._short.findall(body), *linked][:_MOST_MENTIONS]))

    def squashed(self, body: str) -> list[tuple[int, str]]:
        """The PRs whose commits a squash lists as `* Title (#12)`."""
        listed = self._bullet.findall(f"\n{body}") if self._opening in body else ()
        return [(int(number), title.strip()) for title, number in listed]
