"""Drafting the written notes through a writer, part by part."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path

from relnotes.commands.draft import DraftJob
from relnotes.drafting.answer_topics import read_answer
from relnotes.drafting.brief import Brief, Correction, Fault
from relnotes.drafting.by_title import list_by_title
from relnotes.drafting.checks import Checked, Question, check_answer, is_titled
from relnotes.drafting.claims import Claims
from relnotes.drafting.facts import ChangeFacts
from relnotes.drafting.parts import next_part, remember_part, remembered_part
from relnotes.drafting.unwrap import without_echo
from relnotes.drafting.writer import CutAnswerError, TooLongError, Writer
from relnotes.errors import RelnotesError
from relnotes.files import read_text, short_path
from relnotes.messages import Location, Message, joined, listing
from relnotes.model import ANY_LANGUAGE
from relnotes.written.front_matter import WrittenFile

PART_SIZE = 300
_ATTEMPTS = 3
# In a row. It is more than one part's attempts, so that one hard change does not end the asking.
_MOST_USELESS = 5
_FLAGS_SHOWN = 5
_SHOWN_LENGTH = 70


class WriterDraft:
    """One run of `draft` with a writer. Each answer is saved at once, so a run may be stopped."""

    def __init__(self, job: DraftJob) -> None:
        self.left = job.new_changes()
        """The changes that are still to be drafted."""
        self.added = 0
        self._job = job
        self._reporter = job.workspace.reporter
        self._headings = job.workspace.settings.headings
        self._brief = Brief(job.workspace, job.built, job.facts, job.target.language)
        release = job.built.release
        versions = f"{release.version} {release.previous or ''}"
        self._claims = Claims(job.reader, job.workspace.site, job.facts, versions)
        self._useless = 0
        self._removed: list[str] = []
        self._flagged: list[tuple[str, Sequence[str]]] = []

    def ask(self, writer: Writer, part_size: int | None = None) -> None:
        """Draft all that is left. If the writer fails, the parts before that stay."""
        size = part_size or PART_SIZE
        try:
            while self.left and self._useless < _MOST_USELESS:
                part = next_part(self.left, size)
                try:
                    self._draft_part(writer, part)
                except TooLongError as error:
                    if len(part) == 1:
                        raise _needs_larger_context(error) from None
                    size = (len(part) + 1) // 2
                    self._reporter.note(
                        Message("that was too long for the model; trying {size:,}", size=size)
                    )
            if self.left:
                self._give_up()
        finally:
            self._report()

    def next_prompt(self, part_size: int | None = None) -> tuple[str, int]:
        """Return the next part's prompt, for `take_answer`, and how many changes it has."""
        part = next_part(self.left, part_size)
        remember_part(self._job.target.path, part)
        file = self._job.current_file()
        wants_highlights = self._wants_highlights(part, file)
        return self._brief.prompt(part, file, wants_highlights=wants_highlights), len(part)

    def take_answer(self, path: Path, part_size: int | None = None) -> None:
        """Add a saved answer to the last prompt, and list by title what it leaves out."""
        answer = read_text(path)
        if not self.left:
            return
        file = self._job.current_file()
        # What landed after the brief was saved does not take the highlights from its answer.
        wants_highlights = _is_first_draft(file) and not self._has_highlights(file)
        part = remembered_part(self._job.target.path, self.left)
        checked = self._check(answer, part, wants_highlights)
        if not checked.cited:  # It answers an earlier brief, or one saved on another machine.
            part = next_part(self.left, part_size)
            checked = self._check(answer, part, wants_highlights)
        if not checked.cited:
            raise RelnotesError(
                Message(
                    "the answer cites none of the changes that are to be drafted",
                    hint="save the model's whole answer to the last --brief, as Markdown",
                    at=Location(short_path(path), 1),
                )
            )
        self._save(checked)
        self._list_missed(self._still_left(part))
        self._report()

    def _draft_part(self, writer: Writer, part: list[ChangeFacts]) -> None:
        wants_highlights = self._wants_highlights(part, self._job.current_file())
        task = Message(
            "asking the writer about {count:,} change, with {done:,} of {total:,} done",
            plural="asking the writer about {count:,} changes, with {done:,} of {total:,} done",
            count=len(part),
            done=self.added,
            total=self.added + len(self.left),
        )
        correction = None
        for attempt in range(1, _ATTEMPTS + 1):
            prompt = self._brief.prompt(
                part,
                self._job.current_file(),
                wants_highlights=wants_highlights,
                correction=correction,
            )
            self._reporter.note(task)
            answer = self._whole_answer(writer, prompt, part)
            checked = self._check(answer or "", part, wants_highlights)
            fault: Fault
            if checked.cited:
                self._save(checked)
                wants_highlights = False
                self._useless = 0
                fault = "incomplete"
            else:
                self._useless += 1
                fault = "cut" if answer is None else "uncited"
            part = self._still_left(part)
            if not part or self._useless == _MOST_USELESS:
                return
            correction = Correction(fault=fault, attempt=attempt + 1)
            task = Message(
                "asking again about {count:,} change that the answer left out",
                plural="asking again about {count:,} changes that the answer left out",
                count=len(part),
            )
        self._list_missed(part)

    def _whole_answer(self, writer: Writer, prompt: str, part: Sequence[ChangeFacts]) -> str | None:
        """Return None if the answer was cut short and the part cannot be made smaller."""
        try:
            with self._reporter.working(Message("waiting for the answer")):
                return without_echo(writer.ask(prompt), prompt)
        except CutAnswerError:
            if len(part) > 1:
                raise
            self._reporter.note(Message("the answer was cut short, so it is not used"))
            return None

    def _check(self, answer: str, part: Sequence[ChangeFacts], wants_highlights: bool) -> Checked:
        job = self._job
        file = job.current_file()
        self.left = job.new_changes()  # A person may have written while the model did.
        in_file: set[str] = set()
        for block in file.document.blocks:
            in_file |= self._claims.cited(block.text)
        question = Question(
            changes={change.id for change in self._still_left(part)},
            in_file=in_file,
            headings={heading.text for heading in file.document.headings},
            wants_highlights=wants_highlights,
            is_first=file.covers is None,
            language=job.target.language,
        )
        topics = read_answer(answer, job.workspace.site, job.built.release.version)
        return check_answer(topics, question, self._claims, self._headings)

    def _save(self, checked: Checked) -> None:
        self._removed += checked.removed
        self._flagged += checked.flagged
        if self._has_highlights(self._job.current_file()):  # They stay at the top.
            self._add(f"{checked.opening}\n{checked.topics}", set(checked.cited))
        else:
            self._add(checked.topics, set(checked.cited), checked.opening)

    def _list_missed(self, changes: Sequence[ChangeFacts]) -> None:
        if not changes:
            return
        warning = Message(
            "the writer left out {count:,} change, now listed by its title: {changes}",
            plural="the writer left out {count:,} changes, now listed by title: {changes}",
            count=len(changes),
            changes=listing([change.entry.reference for change in changes], 10),
        )
        self._list_by_title(changes, warning)

    def _give_up(self) -> None:
        warning = Message(
            "after {answers} useless answers in a row, {count:,} change is listed by its title",
            plural="after {answers} useless answers in a row, "
            "{count:,} changes are listed by title",
            hint="to try again, move {file} to another folder, and run draft with a more capable "
            "model or more room for its answers",
            answers=self._useless,
            count=len(self.left),
            file=short_path(self._job.target.path),
        )
        self._list_by_title(self.left, warning)

    def _list_by_title(self, changes: Sequence[ChangeFacts], warning: Message) -> None:
        self._reporter.warn(warning)
        self._reporter.check()
        entries = [change.entry for change in changes]
        text = list_by_title(entries, self._headings.rest, self._job.target.language)
        self._add(text, {change.id for change in changes})

    def _add(self, text: str, done: set[str], opening: str = "") -> None:
        job = self._job
        self.left = [change for change in self.left if change.id not in done]
        waiting = {change.id for change in self.left}
        covered = [change.entry for change in job.facts if change.id not in waiting]
        is_unfinished = bool(waiting) and _is_first_draft(job.current_file())
        job.target.add(text, covered, opening=opening, is_unfinished=is_unfinished)
        self.added += len(done)

    def _still_left(self, part: Sequence[ChangeFacts]) -> list[ChangeFacts]:
        waiting = {change.id for change in self.left}
        return [change for change in part if change.id in waiting]

    def _wants_highlights(self, part: Sequence[ChangeFacts], file: WrittenFile) -> bool:
        is_last = len(part) == len(self.left)
        return is_last and _is_first_draft(file) and not self._has_highlights(file)

    def _has_highlights(self, file: WrittenFile) -> bool:
        if self._job.built.stored.highlights.get(ANY_LANGUAGE):
            return True
        document = file.document
        if any(is_titled(h.text, self._headings.highlights) for h in document.headings):
            return True
        first = next((block for block in document.blocks if block.kind != "heading"), None)
        if first is None or first.start > (document.changes_line or first.start):
            return False
        # An earlier part opens the file with a heading, and a model's text or a cited bullet.
        is_bullet = first.kind == "item" and bool(self._claims.cited(first.text))
        is_drafted = file.covers is not None and (first.is_unreviewed or is_bullet)
        return not (first.topic and is_drafted)

    def _report(self) -> None:
        removed = list(dict.fromkeys(self._removed))
        if removed:
            self._reporter.note(
                Message(
                    "removed {count:,} number that the brief did not have: {numbers}",
                    plural="removed {count:,} numbers that the brief did not have: {numbers}",
                    count=len(removed),
                    numbers=listing(removed, 10),
                )
            )
        if self._flagged:
            self._reporter.note(
                Message(
                    "{count:,} text has code or a figure that its changes lack",
                    plural="{count:,} texts have code or a figure that their changes lack",
                    hint="look for `check:` in the file",
                    count=len(self._flagged),
                )
            )
        for text, flags in self._flagged[:_FLAGS_SHOWN]:
            start = text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}…"
            self._reporter.note(Message("  {flags} in: {text}", flags=joined(flags), text=start))


def _needs_larger_context(error: TooLongError) -> TooLongError:
    """Replace the hint, since no part is smaller than one change."""
    message = copy(error.message)
    message.hint = Message(
        "even one change does not fit, so give the model a larger context "
        "(OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp)"
    )
    return TooLongError(message)


def _is_first_draft(file: WrittenFile) -> bool:
    return file.covers is None or file.is_unfinished
