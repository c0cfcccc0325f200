"""The changes that a text cites: `#12`, `!12`, a commit's id, or a link to one of them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from relnotes.change_keys import SHORTEST_ID, index_changes
from relnotes.conventions.merges import NUMBER
from relnotes.conventions.references import PULL_FOLDER, follows_closing_word
from relnotes.forge.site import Site
from relnotes.model import Entry, LeftOut, Release
from relnotes.rendering.markdown import blank_code

_LINK_TEXT = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,200}\]){0,500}"
# What is no citation comes first, so that nothing inside it is taken for one.
_PIECE = re.compile(
    "|".join(
        [
            r"\\.|&#\w{1,8};|<!--.{0,2000}?-->|</?[A-Za-z][\w-]{0,30}(?:\s[^<>]{0,2000})?/?>",
            rf"(?P<image>!)?\[(?P<text>{_LINK_TEXT})\]"
            r"(?:\(\s*<?(?P<target>[^()\s<>]{0,2000})>?(?:[^()]|\([^()]{0,200}\)){0,300}\)"
            r"|\[(?P<label>[^\[\]]{0,200})\])",
            r"\[(?P<shortcut>[^\[\]]{1,40})\]",
            r"<(?P<autolink>https?://[^\s<>]{1,2000})>",
            r"(?P<address>https?://[\w./%#?=&+~:@-]{0,2000}[\w/])",
            r"(?P<project>(?<![\w./-])[\w.-]{1,60}/[\w.-]{1,100})#(?P<qualified>[0-9]{1,18})\b",
            r"(?:(?<![A-Za-z0-9&])|(?<=\bPR))"
            rf"(?P<prefix>[#!＃])(?P<number>{NUMBER})(?![A-Za-z0-9_]|\.\d)",
            r"(?<![\w./#@-])(?P<commit>[0-9a-f]{7,64})(?![\w/-]|\.\w)",
        ]
    ),
    re.ASCII | re.DOTALL,
)
_ONLY_A_REFERENCE = re.compile(
    r"(?:PR ?|GH-)?[#!＃]?\d+|[0-9a-f]{7,64}|https?://\S+", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Citation:
    start: int
    stop: int
    """Its place in the text."""
    reference: str
    """How the forge writes it: `#12`, `!12` or a short id."""
    markdown: str
    """How it is printed."""
    pr: int | None
    entry: Entry | None
    """None when the release does not list it."""
    left_out: LeftOut | None = None
    has_words: bool = False
    """It is a link whose text says more than the reference, and so is part of the sentence."""


class CitationReader:
    """Finds citations in inline Markdown, and knows which change of one release each means."""

    def __init__(
        self, release: Release, site: Site, other_numbers: Mapping[int, str] | None = None
    ) -> None:
        """`other_numbers` gives the commit of each PR in another's entry, as a backport is."""
        self._site = site
        self._by_number: dict[int, Entry | LeftOut] = {}
        changes: list[Entry | LeftOut] = [*release.entries, *release.left_out]
        for change in changes:
            if change.pr:
                self._by_number.setdefault(change.pr, change)
        self._index = index_changes(changes)
        for number, commit in (other_numbers or {}).items():
            if number in self._by_number:
                continue
            change_of_commit = self._index.find_commit(commit)
            if change_of_commit:
                self._by_number[number] = change_of_commit[1]
        self._page = re.compile(
            rf"{_project_pattern(site)}/(?:-/)?(?:{PULL_FOLDER}/(?P<number>{NUMBER})"
            r"|commits?/(?P<commit>[0-9a-f]{7,64}))(?:[/#?].*)?",
            re.IGNORECASE,
        )

    def find(self, text: str, definitions: Mapping[str, str] | None = None) -> list[Citation]:
        """Return the citations in order. `definitions` are the addresses of reference links."""
        return list(self._find(text, blank_code(text), definitions or {}, 0, len(text)))

    def entries(self, text: str, definitions: Mapping[str, str] | None = None) -> list[Entry]:
        """Return the listed changes that a text cites, each once."""
        return unique_entries(self.find(text, definitions))

    def _find(
        self, text: str, masked: str, definitions: Mapping[str, str], start: int, stop: int
    ) -> Iterator[Citation]:
        for piece in _PIECE.finditer(masked, start, stop):
            words = "shortcut" if piece["shortcut"] else "text"
            target = piece["target"]
            if piece[words] is not None and target is None:
                target = definitions.get(" ".join((piece["label"] or piece[words]).split()).upper())
                if target is None:  # These are only brackets.
                    yield from self._find(text, masked, definitions, piece.start() + 1, piece.end())
                    continue
            if target is not None:
                link_text = text[piece.start(words) : piece.end(words)]
                citation = None if piece["image"] else self._of_link(piece, text, target, link_text)
            elif piece["autolink"] or piece["address"]:
                citation = self._of_link(piece, text, piece["autolink"] or piece["address"], None)
            else:
                citation = self._of_reference(piece, text)
            if citation:
                yield citation

    def _of_link(
        self, piece: re.Match[str], text: str, address: str, link_text: str | None
    ) -> Citation | None:
        page = self._page.fullmatch(address)
        if page is None:
            return None
        # A link stays as it was written, and so does an address of more than the page.
        is_plain = link_text is None and page.end(page.lastgroup or 0) == len(address)
        written = None if is_plain else text[piece.start() : piece.end()]
        has_words = bool(link_text) and not _ONLY_A_REFERENCE.fullmatch(
            (link_text or "").replace("\\", "").strip("`*()")
        )
        if page["number"]:
            return self._cite_number(piece, int(page["number"]), written, has_words, address)
        return self._cite_commit(piece, page["commit"].lower(), written, has_words)

    def _of_reference(self, piece: re.Match[str], text: str) -> Citation | None:
        if piece["commit"]:
            return self._cite_commit(piece, piece["commit"], None, False)
        if piece["project"]:
            is_own = piece["project"].lower() == (self._site.project_path or "").lower()
            if not is_own or self._site.pr_prefix != "#":
                return None
            return self._cite_number(piece, int(piece["qualified"]), None, False)
        if not piece["number"]:
            return None
        number = int(piece["number"])
        is_hash = piece["prefix"] != "!"
        if is_hash and self._site.pr_prefix != "#":  # There, `#12` is an issue.
            return None
        if number not in self._by_number:
            is_issue = follows_closing_word(text, piece.start())
            if is_issue or (not is_hash and self._site.pr_prefix == "#"):
                return None
        return self._cite_number(piece, number, None, False)

    def _cite_number(
        self,
        piece: re.Match[str],
        number: int,
        written: str | None,
        has_words: bool,
        address: str | None = None,
    ) -> Citation:
        reference = f"{self._site.pr_prefix}{number}"
        markdown = written or link(reference, self._site.pull_url(number) or address)
        return _citation(piece, reference, markdown, number, self._by_number.get(number), has_words)

    def _cite_commit(
        self, piece: re.Match[str], id_: str, written: str | None, has_words: bool
    ) -> Citation | None:
        found = self._index.find_commit(id_)
        if found is None:  # It is a word, a checksum, or another project's commit.
            return None
        commit, change = found
        reference = commit[:SHORTEST_ID]
        markdown = written or link(reference, self._site.commit_url(commit))
        return _citation(piece, reference, markdown, change.pr, change, has_words)


def link(reference: str, url: str | None) -> str:
    return f"[{reference}]({url})" if url else reference


def unique_entries(citations: Iterable[Citation]) -> list[Entry]:
    """Return the listed changes among the citations, each once."""
    entries = {c.entry.commits[0]: c.entry for c in citations if c.entry}
    return list(entries.values())


def _project_pattern(site: Site) -> str:
    """A mirror on another host has the same path, and numbers of its own."""
    if site.project is None:
        return r"https?://\S+?"
    host = re.escape(urlsplit(site.project.server).hostname or "")
    return rf"https?://(?:www\.)?{host}(?::\d+)?(?:/\S+?)??/{re.escape(site.project_path or '')}"


def _citation(
    piece: re.Match[str],
    reference: str,
    markdown: str,
    pr: int | None,
    change: Entry | LeftOut | None,
    has_words: bool,
) -> Citation:
    return Citation(
        start=piece.start(),
        stop=piece.end(),
        reference=reference,
        markdown=markdown,
        pr=pr,
        entry=change if isinstance(change, Entry) else None,
        left_out=change if isinstance(change, LeftOut) else None,
        has_words=has_words,
    )
