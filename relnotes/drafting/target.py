"""The written file that a draft or an import goes into."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from relnotes.edits.translations import is_in
from relnotes.files import short_path
from relnotes.model import ANY_LANGUAGE, Entry
from relnotes.pipeline.build import Built
from relnotes.rendering.languages import file_code
from relnotes.text import normalize, split_list
from relnotes.workspace import Workspace
from relnotes.written import marks
from relnotes.written.document import Document, parse_document
from relnotes.written.file import change_file
from relnotes.written.front_matter import WrittenFile, keys_of, read_written, with_front_matter
from relnotes.written.join import join_texts
from relnotes.written.merge import add_opening, add_topics

# Japanese comes first, since it has Chinese characters too.
_TOLD_BY_SCRIPT = ("ja", "ko", "ru", "zh")


@dataclass(frozen=True, kw_only=True)
class Target:
    path: Path
    language: str
    """That of the words. The file's name may give none."""
    start: str
    """What a new file begins with: the highlights that the release inherits."""
    inherited: WrittenFile | None = None
    """The pre-releases' notes, which follow the highlights in a file that is no notes yet."""

    def read(self, text: str) -> WrittenFile:
        """Parse the file's text as the written notes that it is, or is about to be."""
        text = text or self.start
        notes = self.inherited
        if notes and read_written(text, short_path(self.path), self.language) is None:
            body = join_texts(text, notes.body).rstrip("\n")
            text = with_front_matter(f"{body}\n", rest=notes.rest, covers=notes.covers)
        text = with_front_matter(text)
        file = read_written(text, short_path(self.path), self.language)
        assert file is not None
        return file

    def add(
        self, text: str, covered: Sequence[Entry], *, opening: str = "", is_unfinished: bool = False
    ) -> None:
        """Add Markdown to the file as it is now, and note that it has dealt with these changes.

        `opening` goes above the topics, unless the file has a topic of that name.
        """

        def change(old: str) -> str:
            file = self.read(old)
            was_first = file.covers is None
            is_new = was_first or not covered or any(map(file.is_later, covered))
            if not is_new:  # Another run has just done this.
                return old
            new = file.document.text
            if opening:
                new = _with_opening(file.document, opening)
            if text:
                new = add_topics(self.read(new).document, parse_document(text))
            covers = keys_of(covered).union(file.covers or ())
            return with_front_matter(new, covers=covers, is_unfinished=is_unfinished)

        change_file(self.path, change)


def find_target(workspace: Workspace, built: Built, texts: Iterable[str]) -> Target:
    """Choose the file: that of --lang, else the written one, else by the language of `texts`."""
    written = {file.language: file for file in built.stored.written}
    language = asked_language(workspace)
    code = language
    if language is None:
        language = language_of(texts)
        code = language if language in written or not written else next(iter(written))
    assert code is not None
    if code not in written and ANY_LANGUAGE in written:
        code = ANY_LANGUAGE
    if code != ANY_LANGUAGE:
        language = code
    elif asked_language(workspace) is None:
        language = language_of(block.text for block in written[code].document.blocks)
    start = _highlights(built, code)
    path = workspace.store.folder.path_for(built.collected.range, code, "md")
    return Target(path=path, language=language, start=start, inherited=written.get(code))


def language_of(texts: Iterable[str]) -> str:
    """Return the language that most of the texts are in, as far as their script tells."""
    counts: Counter[str] = Counter()
    for text in texts:
        if not is_in(text, "en"):
            counts[next(code for code in _TOLD_BY_SCRIPT if is_in(text, code))] += 1
        elif not is_in(text, "zh"):  # It has words.
            counts["en"] += 1
    return counts.most_common(1)[0][0] if counts else "en"


def _with_opening(document: Document, opening: str) -> str:
    """A topic that the file has already is added to. The others go to the top, in order."""
    new = parse_document(opening)
    known = {normalize(h.text) for h in document.headings if len(h.topic) == 1}
    text = document.text
    for heading in reversed([h for h in new.headings if len(h.topic) == 1]):
        topic = "\n".join(new.lines[heading.start : new.topic_end(heading)])
        document = parse_document(text, document.body_start)
        if normalize(heading.text) in known:
            text = add_topics(document, parse_document(topic))
        else:
            text = add_opening(document, topic)
    return text


def asked_language(workspace: Workspace) -> str | None:
    asked = workspace.options.get("lang") or ()
    codes = split_list(asked) if isinstance(asked, str) else asked
    return file_code(codes[0]) if len(codes) == 1 else None


def _highlights(built: Built, language: str) -> str:
    """A file for every language stays in use. One that is inherited, or a tag's message, ends."""
    stored = built.stored
    if not (stored.highlights or stored.closing):
        return built.release.highlights.get(ANY_LANGUAGE, "")
    above, below = stored.highlights.get(language, ""), stored.closing.get(language, "")
    return f"{above}\n\n{marks.CHANGES}\n\n{below}\n" if below else above
