"""What a change's message says that it reverts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from relnotes.conventions.backports import count_bullets
from relnotes.conventions.phrases import any_phrase, any_whole_word, any_word_start
from relnotes.conventions.references import DIGITS, PullNaming, qualified_lead_pattern
from relnotes.conventions.titles import split_brackets
from relnotes.records import Change
from relnotes.regex import Regex

_ID = r"([0-9a-f]{7,64})"
_GITS_LINE = re.compile(rf"^This reverts\s+commit\s+{_ID}(?:\.|, reversing|[ \t]*$)", re.MULTILINE)
_ID_IN_PROSE = re.compile(rf"\breverts? (?:the )?(?:commit )?`?{_ID}\b", re.IGNORECASE)
_ID_IN_TITLE = re.compile(rf"^(?:[Rr]everts?|Automated rollback of) (?:commit |rG)?{_ID}\b")
_PREFIXED = re.compile(r"revert(?:\([^()]{0,60}\))?(?:[:：] ?| )(.+)", re.IGNORECASE)
_OPENS_WITH_REVERT = re.compile(r"(?:\S{1,40}[:：] ?)?revert(?:s|ed|ing)?\b", re.IGNORECASE)
_MORE_WORDS = re.compile(r"[^\W\d_]{2}")
# `Revert #12 and fix it properly`, but not `Revert drag and drop`.
_OTHER_WORK = re.compile(
    r"\b(?:and|but) (?:fix|add|use|keep|implement|replace|redo)\b|\binstead\b|并(?:修复|改)", re.I
)
_PARTLY_REVERTS = re.compile(r"\bpart(?:ial|ially|ly) revert|reverts? (?:a )?parts? of", re.I)


class RevertWords(Protocol):
    """The keys of the same names under `reverts` in the config."""

    @property
    def words(self) -> Sequence[str]: ...
    @property
    def again(self) -> Sequence[str]: ...
    @property
    def partial(self) -> Sequence[str]: ...


@dataclass(frozen=True)
class Revert:
    commits: tuple[str, ...] = ()
    prs: tuple[int, ...] = ()
    title: str | None = None
    in_prose: bool = False
    """It is not in the words of git or a forge, so it may do more, or less, than revert."""
    has_own_title: bool = False
    """Its title speaks of other work, which likely replaces its target."""
    is_firm: bool = False
    """It has git's own words too, so only further files show that it does more."""
    review_ids: tuple[str, ...] = ()
    """What a review tool calls its targets, such as `D1234`."""


def read_reverts(
    changes: Iterable[Change],
    project: PullNaming,
    rules: RevertWords,
    id_patterns: Sequence[Regex] = (),
) -> dict[str, Revert]:
    """Return the reverts among the changes, by the commit that landed each."""
    reader = RevertReader(project, rules, id_patterns)
    reverts = {}
    for change in changes:
        revert = reader.read(change)
        if revert:
            reverts[change.head.id] = revert
    return reverts


def find_review_ids(text: str, patterns: Sequence[Regex]) -> tuple[str, ...]:
    """Return the group `id` of each match of the patterns."""
    matches = (match for pattern in patterns for match in pattern.compiled.finditer(text))
    ids = (match.groupdict().get("id") or match[0] for match in matches)
    return tuple(dict.fromkeys(ids))


class RevertReader:
    """Finds the commits, PRs or title that a revert names."""

    def __init__(
        self, project: PullNaming, rules: RevertWords, id_patterns: Sequence[Regex] = ()
    ) -> None:
        self._id_patterns = id_patterns
        verb = any_phrase(rules.words)
        ending = "(?:s|ed|ing)?"
        words = any_word_start([*rules.words, *rules.again])
        self._word = re.compile(rf"{words}{ending}(?!(?<=[a-z])[a-z])")
        # These two are compiled if needed.
        self._quoted = rf"(?i)(?:revert: ?)?(?:{verb}|({any_phrase(rules.again)})):? ?[\"“](.+)"
        self._partial = any_whole_word(rules.partial)
        pr_prefix = re.escape(project.pr_prefix)
        lead = qualified_lead_pattern(project)
        reference = rf"(?:pr ?|(?:pull|merge) request )?{lead}({DIGITS})\b"
        self._numbered = re.compile(rf"(.*)\({pr_prefix}({DIGITS})\)")
        self._merge = re.compile(rf"Merge pull request {pr_prefix}({DIGITS}) ")
        self._forges_line = re.compile(
            rf"^(?:this (?=reverts merge request))?reverts?:? {reference}\.?[ \t]*$", re.I | re.M
        )
        self._in_prose = re.compile(
            rf"^\W{{0,4}}(?:this (?:\w+ )?)?reverts?:? {reference}", re.I | re.M
        )
        self._in_title = re.compile(rf"{pr_prefix}({DIGITS})\b")
        self._after_verb = re.compile(
            rf"{verb}{ending}(?: of)?:? ?(?:pr ?)?{pr_prefix}{DIGITS}\b",
            re.I,
        )

    def read(self, change: Change) -> Revert | None:
        """Return what the change reverts. A merged PR is a revert if all its commits are."""
        own = self._read_message(change.title, change.body)
        if not change.head.is_merge:
            return own
        messages = (self._read_message(commit.subject, commit.body) for commit in change.work)
        inner = [revert for revert in messages if revert]
        only_reverts = bool(inner) and len(inner) == len(change.work)
        if not own and not only_reverts:
            return None
        found = [own, *inner] if own else inner
        is_exact = only_reverts and not any(revert.in_prose for revert in inner)
        return replace(
            found[0],
            commits=tuple(dict.fromkeys(commit for revert in found for commit in revert.commits)),
            in_prose=not is_exact and (found[0].in_prose or 0 < len(inner) < len(change.work)),
            has_own_title=not is_exact and found[0].has_own_title,
        )

    def _read_message(self, title: str, body: str) -> Revert | None:
        has_revert_word = self._word.search(title.lower())
        # A squash that lists a revert among its commits is other work.
        if not has_revert_word and ("everts" not in body or count_bullets(body)):
            return None
        _, text = split_brackets(title)
        quoted, outside_quotes = self._read_quote(text)
        if re.search(self._partial, outside_quotes.lower()) or _PARTLY_REVERTS.search(body):
            return None
        has_own_title = not has_revert_word or bool(_OTHER_WORK.search(outside_quotes))
        commits = tuple(_GITS_LINE.findall(body))
        prs = _numbers(self._forges_line, f"{text}\n{body}")
        ids = find_review_ids(f"{text}\n{body}", self._id_patterns)
        if quoted:
            says_more = bool(_MORE_WORDS.search(outside_quotes))
            return Revert(
                commits,
                prs or quoted.prs,
                quoted.title,
                in_prose=says_more or count_bullets(body) > 1,
                has_own_title=has_own_title,
                is_firm=not says_more,
                review_ids=ids,
            )
        if self._forges_line.match(text) or find_review_ids(text, self._id_patterns):
            return Revert(commits, prs, review_ids=ids)
        if commits or prs or ids:
            return Revert(
                commits,
                prs,
                in_prose=True,
                has_own_title=has_own_title,
                is_firm=bool(has_revert_word and commits),
                review_ids=ids,
            )
        if has_revert_word and (revert := self._read_prose(text, body)):
            return replace(revert, has_own_title=has_own_title)
        return None

    def _read_prose(self, title: str, body: str) -> Revert | None:
        commits = tuple(_ID_IN_PROSE.findall(body) or _ID_IN_TITLE.findall(title))
        prs = _numbers(self._in_prose, body)
        # In `Undo keeps the selection (#12)`, the word is not about the number.
        if not prs and (_OPENS_WITH_REVERT.match(title) or self._after_verb.search(title)):
            prs = _numbers(self._in_title, title)
        prefixed = _PREFIXED.match(title)
        if not (commits or prs or prefixed):
            return None
        return Revert(commits, prs, prefixed[1] if prefixed else None, in_prose=True)

    def _read_quote(self, title: str) -> tuple[Revert | None, str]:
        """Return what `Revert "…"` names, and the title's words outside the quotes."""
        quoted = re.match(self._quoted, title)
        if not quoted:
            return None, title
        again, inside = quoted.groups()
        after = ""
        closing = max(inside.rfind('"'), inside.rfind("”"))
        if closing > 0:  # A subject that was cut short has lost its closing quote.
            after = inside[closing:]
            inside = inside[:closing]
        if again:
            return Revert(title=f'Revert "{inside}"'), after
        if numbered := self._numbered.fullmatch(inside):
            return Revert(prs=(int(numbered[2]),), title=numbered[1].strip()), after
        if merge := self._merge.match(inside):
            return Revert(prs=(int(merge[1]),), title=inside), after
        return Revert(title=inside), after


def _numbers(pattern: re.Pattern[str], text: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, pattern.findall(text))))
