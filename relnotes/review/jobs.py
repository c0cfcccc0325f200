"""The slow work that the page starts: the draft and translating. One job runs at a time."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from relnotes.commands.draft import draft_from_titles, prepare_draft
from relnotes.commands.draft_by_writer import WriterDraft
from relnotes.commands.translate import Catalog
from relnotes.drafting.target import Target
from relnotes.drafting.writer import Writer
from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Message, joined
from relnotes.model import Entry
from relnotes.reporter import Reporter
from relnotes.review.session import Session

_FAILED = Message("the job failed", hint="the terminal shows why")


class _Progress(Reporter):
    """It shows a job's steps on the page."""

    def __init__(self, session: Session, kind: str) -> None:
        super().__init__()
        self._session = session
        self._kind = kind

    def advance(self, task: Message, done: int, total: int) -> None:
        self.show(done, total)

    def show(self, done: int, total: int) -> None:
        self._session.job = {"kind": self._kind, "done": done, "total": total, "error": None}


@dataclass(frozen=True, kw_only=True)
class _RecordedTarget(Target):
    """Each part of a draft can be undone, and counts as progress."""

    session: Session
    on_added: Callable[[], None]

    def add(
        self, text: str, covered: Sequence[Entry], *, opening: str = "", is_unfinished: bool = False
    ) -> None:
        with self.session.recording(self.path):
            super().add(text, covered, opening=opening, is_unfinished=is_unfinished)
        self.on_added()


class Jobs:
    def __init__(self, session: Session, writer: Writer | None, part_size: int | None) -> None:
        self._session = session
        self._writer = writer
        self._part_size = part_size

    def draft(self, *, use_writer: bool) -> None:
        """Start drafting the changes that the notes have not dealt with."""
        writer = self._needed_writer() if use_writer else None
        self._start("draft", partial(self._draft, writer))

    def translate(self, language: str) -> None:
        """Start translating what is missing or outdated."""
        writer = self._needed_writer()
        with self._session.reading() as reading:
            if language not in reading.roles.other_languages:
                message = Message("the notes are not translated into '{code}'", code=language[:40])
                raise UsageError(message)
        self._start("translate", partial(self._translate, writer, language))

    def _needed_writer(self) -> Writer:
        if self._writer is None:
            hint = Message("start `relnotes review` with --writer, or with --endpoint and --model")
            raise UsageError(Message("there is no writer", hint=hint))
        return self._writer

    def _start(self, kind: str, work: Callable[[_Progress], None]) -> None:
        with self._session.reading():  # A broken file is refused here, where the page waits.
            job = self._session.job
            if job and not job["error"]:
                raise UsageError(Message("a job is running", hint="wait until it is done"))
            progress = _Progress(self._session, kind)
            progress.show(0, 0)
            self._session.begin_job()
        threading.Thread(target=self._run, args=[work, progress], daemon=True).start()

    def _run(self, work: Callable[[_Progress], None], progress: _Progress) -> None:
        failure: Message | None = _FAILED
        try:
            work(progress)
            failure = joined(progress.warnings, "; ") if progress.warnings else None
        except RelnotesError as error:
            failure = error.message
        finally:
            self._session.end_job(failure)

    def _draft(self, writer: Writer | None, progress: _Progress) -> None:
        def count() -> None:
            progress.show(total - len(job.new_changes()), total)

        with self._session.writing() as reading:
            options = reading.workspace.options
            if reading.stored.written:
                options = {**options, "lang": reading.roles.language}
            workspace = replace(reading.workspace, options=options, reporter=progress)
            job = prepare_draft(workspace, reading.build())
            target = _RecordedTarget(**vars(job.target), session=self._session, on_added=count)
            job = replace(job, target=target)
            total = len(job.new_changes())
            progress.show(0, total)
            if writer is None:
                draft_from_titles(job)
                return
            run = WriterDraft(job)
        run.ask(writer, self._part_size)

    def _translate(self, writer: Writer, language: str, progress: _Progress) -> None:
        with self._session.writing() as reading:
            workspace = replace(reading.workspace, reporter=progress)
            catalog = Catalog(workspace, reading.build(), language, self._session.recording)
            catalog.update()
        catalog.ask(writer, self._part_size)
        progress.warn(*catalog.rejections())
