"""The part of a PR's description that says what changed, without its template's boilerplate."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from relnotes import limits
from relnotes.conventions.bodies import without_comments
from relnotes.conventions.trailers import is_added_by_tool
from relnotes.regex import Regex
from relnotes.text import normalize, one_line

_LONGEST_READ = limits.TITLE * 2
_FEWEST_REPEATS = 3
_SHARE_OF_REPEATS = 0.03

_FENCE = re.compile(r"\s*(?:```|~~~)")
_HEADING = re.compile(r"#{1,6}\s+(.*)|\*\*([^*]{1,80})\*\*[:：]?$")
_SKIPPED_HEADING = re.compile(
    r"test(?:ed|s|ing| plan)|check ?list|screenshot|pr (?:types?|category)|测试|检查|自查|截图",
    re.IGNORECASE,
)
_FOR_USERS_HEADING = re.compile(r"user.facing|breaking|migrat|upgrad|兼容|迁移", re.IGNORECASE)
_NO_ANSWER = re.compile(r"(?:no(?:ne|pe)?|n/?a|无|否)(?:$|[.,。，!]| user)", re.IGNORECASE)
# A box to tick, a table's row, a rule, and a line that only closes an issue or names a commit.
_NOT_PROSE = re.compile(
    r"[-*] \[[ xX]\]|\||[-=*_]{3,}$|(?:clos|fix|resolv)\w{0,3}:? \S*\d$|former-commit",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"!\[[^\]]{0,300}\]\([^)]{0,2000}\)|</?(?:img|code|br|p|a|b|summary)\b[^>]{0,2000}>"
)
_LINK = re.compile(r"\[([^\]]{0,300})\]\([^)]{0,2000}\)")
_ADDRESS = re.compile(r"https?://\S+")
_VARYING = re.compile(r"[0-9a-f]{7,}|\d+")
_SQUASHED = re.compile(r"\* (.*)")
_CHORE = re.compile(
    r"merge\b|revert\b|(?:update|delete|create) \S+\.\w+$|(?:\w+ ){0,3}"
    r"(?:format(?:ted|ting)?|lint|comments?|conflicts?|review|typos?|ci|rebase)(?: by ci)?\W?$",
    re.IGNORECASE,
)


class DescriptionReader:
    """Boilerplate is what the project's PR template says, and what many descriptions repeat."""

    def __init__(self, descriptions: Sequence[str], template: str, vague: Sequence[Regex]) -> None:
        self._vague = vague
        counts: Counter[str] = Counter()
        for description in descriptions:
            counts.update(_line_keys(description))
        fewest = max(_FEWEST_REPEATS, len(descriptions) * _SHARE_OF_REPEATS)
        repeated = {key for key, count in counts.items() if count >= fewest}
        self._boilerplate = repeated | _line_keys(template)

    def summary(self, description: str, title: str, length: int) -> str:
        """Return its useful words on one line. What it says of its effect on users comes first."""
        seen = {_key(title)}
        for_users: list[str] = []
        others: list[str] = []
        for heading, line in _prose(description):
            squashed = _SQUASHED.fullmatch(line)
            words = _plain(squashed[1] if squashed else line)
            if _key(line) in self._boilerplate or _key(words) in seen or self._says_nothing(words):
                continue
            seen.add(_key(words))
            kept = for_users if _FOR_USERS_HEADING.search(heading) else others
            kept.append(f"{words};" if squashed else words)
        effect = " ".join(for_users)
        if effect and not _NO_ANSWER.match(effect):
            return f"{_cut(' '.join(others), length)} For users: {_cut(effect, length)}".strip()
        return _cut(" ".join(others).rstrip(";"), length)

    def _says_nothing(self, words: str) -> bool:
        is_vague = any(rule.fullmatch(words) for rule in self._vague)
        return is_vague or not any(map(str.isalnum, words)) or _CHORE.match(words) is not None


def _prose(description: str) -> Iterator[tuple[str, str]]:
    """Yield each line of prose, with the heading that it is under."""
    heading, in_fence = "", False
    for line in _lines(description):
        found = _HEADING.match(line)
        if _FENCE.match(line):
            in_fence = not in_fence
        elif in_fence:
            continue
        elif found:
            heading = found[1] or found[2] or ""
        elif not (_SKIPPED_HEADING.search(heading) or _NOT_PROSE.match(line)):
            yield heading, line


def _lines(description: str) -> Iterable[str]:
    text = without_comments(description[:_LONGEST_READ]).partition("<details")[0]
    return [
        line for line in map(one_line, text.splitlines()) if line and not is_added_by_tool(line)
    ]


def _line_keys(description: str) -> set[str]:
    return {_key(line) for line in _lines(description)}


def _key(line: str) -> str:
    """A template's line may end in a version or a commit of each PR's own."""
    return normalize(_VARYING.sub("0", line))


def _plain(line: str) -> str:
    return one_line(_ADDRESS.sub("", _LINK.sub(r"\1", _MARKUP.sub("", line))))


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    last_space = text.rfind(" ", length // 2, length)
    return text[: last_space if last_space > 0 else length] + " …"
