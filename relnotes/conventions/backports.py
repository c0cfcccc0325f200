"""What a commit's message says it is a copy of."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Protocol

from relnotes.conventions.phrases import any_phrase, any_whole_word
from relnotes.conventions.references import DIGITS, PullNaming, lead_pattern, link_pattern
from relnotes.records import Commit

_ID = r"(?:[0-9a-f]{64}|[0-9a-f]{40})\b"
# In git's words, Django's, and the two of Linux's stable branches.
_PICKED_COMMIT = re.compile(
    r"(?:(?:cherry[- ]?picked|backported) from (?:commit )?|^backport[ -]of:? "
    rf"|^\[ upstream commit |^commit (?={_ID} upstream))({_ID})",
    re.IGNORECASE | re.MULTILINE,
)
_FILLER = (
    r"(?:[\s:：-]{0,3}(?:of|from|for|prs?|pull requests?|main|master|develop)\b){0,4}[\s:：-]{0,3}"
)
# `Backport two fixes from #12`, but not `Backport the fix for the crash from #12`.
_WHAT = r"(?:(?: \w{1,20}){0,2} (?:fix(?:es)?|changes?|commits?|patch(?:es)?)(?= from|:| [#!(]))?"
_AND = r"(?:[\s,，、&]|and){0,8}+"
# In a body it must be a statement about this change: "Backport of", "This PR is a clean ...".
_STATEMENT = re.compile(
    r"\W*(?:this(?: \S+){0,6}|(?:an? )?(?:clean|manual|auto\w*))?\W*", re.IGNORECASE
)
_TO_BRANCH = r"(?: (?:to|into|onto|on|for|in) \S{0,40}\d(?:\.x)?(?: branch)?)?+"
# After `Backport of #12`, any other word in lower case goes on to say something about it.
_PREDICATE = (
    rf"{_TO_BRANCH} (?!(?:to|into|onto|on|for|from|in|by|with|without|and|plus|which|that|as|at"
    r"|because|since|so|but|via|against|fix|feat)\b)[a-z]+(?:[ .]|$)"
)
_CLAUSE_START = re.compile(r"\. |[\n。(]")
_NUMBER = rf"{DIGITS}+(?!\.?\d)"  # `1.2` is a version.
_BACKPORT_BRANCH = re.compile(r"back[-_]?port|cherry[-_]?pick|\bbp[-/]", re.IGNORECASE)
# What follows is the target branch, as in `cherry-pick-12-to-release-3-6`.
_TARGET_BRANCH = re.compile(r"[-_](?:to|on|into|onto|for|upstream|release)[-_]", re.IGNORECASE)
_NUMBER_IN_BRANCH = re.compile(rf"(?:(?<![^-_/#])|(?<=pr)){DIGITS}(?![^-_/])", re.IGNORECASE)
# What stands before the word in a title that is marked: `(cherry-pick) …`, `[2.2][Backport] …`.
_BEFORE_MARK = r"(?:[\[【][^\[\]【】]{1,60}[\]】] ?){0,8}\W?(?:auto\w{0,5} )?"
_LONGEST_OPENING = 100
_MOST_MENTIONS = 50
_LONGEST_TITLE = 1000


class BackportWords(Protocol):
    """The keys of the same names under `backports` in the config."""

    @property
    def words(self) -> Sequence[str]: ...
    @property
    def hedges(self) -> Sequence[str]: ...
    @property
    def not_after(self) -> Sequence[str]: ...
    @property
    def not_before(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class BackportClaim:
    """The PRs that a message names as its source. Some of the numbers may be issues."""

    title: str
    """Without the numbers at its end."""
    cited: Set[int]
    """Numbers that only stand at the title's end, as in `Fix (#12)`."""
    declared: Set[int]
    """Numbers that it calls its original, as in `Fix (from #12)` and `Backport of #12`."""


def picked_from(commit: Commit) -> list[str]:
    """Return the commits that the body names as its source, as `git cherry-pick -x` does."""
    body = commit.body
    opening = body[:_LONGEST_OPENING]  # Linux names the source first.
    if "icked from " in body or "ackport" in body or "pstream" in opening:
        return _PICKED_COMMIT.findall(body)
    return []


def is_backport_branch(name: str) -> bool:
    """Return whether a branch's name, or a merge's subject that holds it, says it is a backport."""
    return bool(_BACKPORT_BRANCH.search(name)) and "revert" not in name.lower()


def numbers_in_branch(name: str) -> set[int]:
    """Return the numbers in a backport's branch, such as `backport-12-13`. They may be issues."""
    if not is_backport_branch(name):
        return set()
    parts = _TARGET_BRANCH.split(name)
    source = next((part for part in parts if _NUMBER_IN_BRANCH.search(part)), "")
    return set(map(int, _NUMBER_IN_BRANCH.findall(source)[:_MOST_MENTIONS]))


def count_bullets(body: str) -> int:
    """Return how many commits a squash's body lists."""
    return f"\n{body}".count("\n* ")


class BackportReader:
    """Finds the numbers of the PRs that a backport names."""

    def __init__(self, project: PullNaming, rules: BackportWords) -> None:
        word = any_phrase(rules.words)
        keyword = rf"(?:{word}(?:ed|s)?|pick(?:ed)?(?= from))"  # The second is git's own.
        # One search for each is faster than one for all.
        self._words = [re.compile(any_phrase([phrase])) for phrase in rules.words]
        # These three are compiled if needed.
        self._verb = f"{_TO_BRANCH} ?{any_whole_word(rules.not_before)}"
        self._hedge = f"{any_whole_word(rules.hedges)}|{any_whole_word(rules.not_after)} $"
        self._marked = f"{_BEFORE_MARK}{word}"
        pr_prefix = re.escape(project.pr_prefix)
        lead = f"(?:{lead_pattern(project)}|(?-i:GH-))"
        reference = f"{lead}{_NUMBER}"
        references = rf"{reference}(?:{_AND}{reference}){{0,50}}"
        self._number = re.compile(rf"(?:{lead}|^)({_NUMBER})", re.I)
        self._ending = re.compile(rf"[(（](from )?(?:pr ?)?({references})[)）]\s*$", re.I)
        # A pattern that starts with a literal is searched for many times faster.
        self._short = re.compile(rf"{pr_prefix}(?<![\w/]{pr_prefix})({_NUMBER})")
        self._linked = re.compile(rf"{link_pattern(project)}({_NUMBER})", re.I)
        self._keyword = re.compile(keyword, re.I)
        # These three are compiled if needed.
        self._declared = rf"(?i){keyword}{_WHAT}{_FILLER}({references})"
        self._bare = rf"(?i){keyword}(?:{_FILLER}pr[- ]?({_NUMBER})|[ -]({_NUMBER})(?=[\]】]))"
        self._item = rf"[(（](?:from )?{references}[)）]|(?<!\w){reference}:"
        self._opening = f"({project.pr_prefix}"
        self._bullet = re.compile(rf"\n\* (.{{1,300}})\({pr_prefix}({_NUMBER})\)$", re.M)

    def read(self, title: str, body: str) -> BackportClaim:
        """Return what a change's title and body name as its source."""
        cited: set[int] = set()
        declared = self._stated(title, in_body=False) | self._stated(body, in_body=True)
        lowered = title.lower()
        if self._has_word(lowered):
            for match in re.finditer(self._bare, title):
                if not self._is_talked_about(match):
                    declared.add(int(match[1] or match[2]))
            if re.match(self._marked, lowered) and "revert" not in lowered:
                declared |= self._listed(title)
        if not title.rstrip().endswith((")", "）")):
            return BackportClaim(title.strip(), cited, declared)
        is_backport = self._keyword.search(title)
        while len(title) <= _LONGEST_TITLE and (ending := self._ending.search(title)):
            says_from, references = ending.groups()
            numbers = map(int, self._number.findall(references))
            if is_backport or says_from:
                declared.update(numbers)
            else:
                cited.update(numbers)
            title = title[: ending.start()]
        return BackportClaim(title.strip(), cited, declared)

    def _has_word(self, lowered: str) -> bool:
        return "pick" in lowered or any(word.search(lowered) for word in self._words)

    def _listed(self, title: str) -> set[int]:
        """Return the numbers of a list of titles: `A (#12), B (#13)` or `#12: A #13: B`."""
        items = re.finditer(self._item, title[:_LONGEST_TITLE])
        return {int(number) for item in items for number in self._number.findall(item[0])}

    def _stated(self, text: str, *, in_body: bool) -> set[int]:
        numbers: set[int] = set()
        if not self._has_word(text.lower()):
            return numbers
        for match in re.finditer(self._declared, text):
            before = text[max(0, match.start() - 80) : match.start()]
            lead = _CLAUSE_START.split(before)[-1]
            if re.search(self._hedge, lead.lower()) or self._is_talked_about(match):
                continue
            if not in_body or _STATEMENT.fullmatch(lead):
                numbers.update(map(int, self._number.findall(match[1])))
        return numbers

    def _is_talked_about(self, backport: re.Match[str]) -> bool:
        """Return whether a backport is a sentence's subject: `Backport of #12 broke the build`."""
        after = backport.string[backport.end() : backport.end() + 100]
        if re.match(self._verb, after.lower()):
            return True
        return " of " in backport[0] and bool(re.match(_PREDICATE, after))

    def mentioned(self, body: str) -> set[int]:
        """Return the numbers that the body mentions in any way."""
        numbers = self._short.findall(body)
        if "://" in body:
            numbers += self._linked.findall(body)
        return set(map(int, numbers[:_MOST_MENTIONS]))

    def squashed(self, body: str) -> list[tuple[int, str]]:
        """Return the number and title of each PR that a squash lists as `* Title (#12)`."""
        if self._opening not in body:
            return []
        listed = self._bullet.findall(f"\n{body}")
        return [(int(number), title.strip()) for title, number in listed]
