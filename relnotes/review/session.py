"""One running review. The files are its only state, besides what can be undone."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Message
from relnotes.review import actions
from relnotes.review.rows import Json
from relnotes.review.saving import FileChange, content_of, saved
from relnotes.review.source import Reading, Source
from relnotes.review.state import Revisions, View, Viewer
from relnotes.review.undo import Step
from relnotes.ui_language import language, localized
from relnotes.writing import locked

# The warnings need the whole outline, so they wait for a pause in the work.
_PAUSE_SECONDS = 1.0


class Session:
    """Any thread may call it."""

    def __init__(self, source: Source, writer_name: str | None) -> None:
        """A broken file is left for the page to show. Any other error is raised."""
        self.job: Json | None = None
        """The progress of the job that runs, or the error of the last one."""
        self._source = source
        self._writer_name = writer_name
        self._lock = threading.RLock()
        self._revisions = Revisions()
        self._reading: Reading | None = None
        self._viewer: Viewer | None = None
        self._view = View()
        self._error: Message | None = None
        self._warnings: Sequence[str] = ()
        self._warned_of: Reading | None = None
        self._saved_at = 0.0
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._job_step: Step | None = None
        try:
            self._read()
        except UsageError as error:
            if error.message.at is None:
                raise

    def close(self) -> None:
        """Wait for a save that has begun, and let no other begin."""
        self._lock.acquire()
        self._source.close()

    def poll(self, since: int | None) -> Json:
        """Return what has changed since a revision, in the files or in the history."""
        with self._lock:
            try:
                self._source.look_at_history()
                self._read()
            except RelnotesError as error:
                self._error = error.message
            reading = self._reading
        is_paused = since is None or time.monotonic() - self._saved_at > _PAUSE_SECONDS
        if reading and reading is not self._warned_of and is_paused:
            self._warnings = _warnings(reading)
            self._warned_of = reading
        state = self.state(since)
        if state["revision"] == since:
            return {"revision": since, "unchanged": True}
        return state

    def state(self, since: int | None) -> Json:
        """Return the state as it was last read."""
        with self._lock:
            status = {
                "ui_language": language(),
                "error": _as_json(self._error) if self._error else None,
                "writer": self._writer_name,
                "job": self.job,
                "warnings": self._warnings,
                "can_undo": bool(self._done),
                "can_redo": bool(self._undone),
            }
            return self._revisions.state(self._view, status, since)

    @contextmanager
    def reading(self) -> Iterator[Reading]:
        """Yield the release as it is now, and keep other threads from git meanwhile."""
        with self._lock:
            yield self._read()

    @contextmanager
    def writing(self) -> Iterator[Reading]:
        """Yield the release as it is now, and keep other programs from its files too."""
        with self._lock, locked(self._source.folder / "any"):
            self._read()
            self._source.settle_unreleased()
            reading = self._read()
            if not reading.roles.are_current():
                reading = self._read(trust_times=False)
            with locked(reading.roles.paths["notes"]):  # A package's files have their own folder.
                yield reading

    def left_out(self, query: str, offset: int) -> Json:
        """Return a page of the left-out changes."""
        with self.reading() as reading:
            assert self._viewer is not None
            return self._viewer.change_maker.left_out(reading, query, offset)

    def choose_language(self, language: str) -> None:
        """Turn to another of the release's written files."""
        with self.reading():
            if language not in self._view.summary["written_languages"]:
                raise UsageError(Message("no notes are written in '{code}'", code=language[:40]))
            self._source.choose_language(language)
            self._read()

    def act(self, action: Mapping[str, object]) -> Sequence[str]:
        """Apply an action to the files as they are now, save it, and return what to select."""
        with self.writing() as reading:
            roles = reading.roles
            context = actions.Context(
                release=reading.release,
                reader=reading.reader,
                config=reading.workspace.settings,
                language=roles.language,
                notes=roles.notes,
                texts=roles.texts,
                names=roles.names,
            )
            outcome = actions.apply(context, action)
            changes = roles.changes_for(outcome.texts, reading.release)
            if changes:
                self._save(changes)
                self._done.append(Step().followed_by(changes))
                self._undone.clear()
            return outcome.select

    def undo(self) -> None:
        """Take back the last step."""
        self._reverse(self._done, self._undone, Message("there is nothing to undo"))

    def redo(self) -> None:
        """Take back the last undo."""
        self._reverse(self._undone, self._done, Message("there is nothing to redo"))

    def begin_job(self) -> None:
        """Start a step, which `recording` fills."""
        self._job_step = Step()

    def end_job(self, failure: Message | None) -> None:
        """Show the job's end, and at the same moment what it has written."""
        with self._lock:
            with suppress(RelnotesError):  # The state shows it.
                self._read(trust_times=False)
            self.job = {**self.job, "error": localized(failure)} if self.job and failure else None

    @contextmanager
    def recording(self, path: Path) -> Iterator[None]:
        """Let what a job writes in the block be undone, together with its writes right before."""
        with self._lock, locked(path):
            before = content_of(path)
            yield
            after = content_of(path)
            if after == before or self._job_step is None:
                return
            step = Step()
            if self._done and self._done[-1] is self._job_step:
                step = self._done.pop()
            self._job_step = step.followed_by([FileChange(path, before, after)])
            self._done.append(self._job_step)
            self._undone.clear()

    def _reverse(self, steps: list[Step], others: list[Step], when_empty: Message) -> None:
        with self.writing():
            if not steps:
                raise UsageError(when_empty)
            changes = steps[-1].reversal()
            self._save(changes)
            steps.pop()
            others.append(Step().followed_by(changes))

    def _save(self, changes: Sequence[FileChange]) -> None:
        """Files that the next command would refuse are put back."""
        try:
            with saved(changes):
                self._read(trust_times=False)
        finally:
            self._error = None
            self._saved_at = time.monotonic()

    def _read(self, *, trust_times: bool = True) -> Reading:
        try:
            reading = self._source.read(trust_times=trust_times)
        except RelnotesError as error:
            self._error = error.message
            raise
        self._error = None
        if reading is not self._reading:
            if self._viewer is None or self._viewer.collected is not reading.collected:
                self._viewer = Viewer(reading)
            self._view = self._viewer.view(reading)
            self._reading = reading
        return reading


def _warnings(reading: Reading) -> Sequence[str]:
    try:
        return [localized(warning) for warning in reading.build().release.messages]
    except RelnotesError as error:
        return [localized(error.message)]


def _as_json(error: Message) -> Json:
    place = error.at
    return {
        "message": localized(error.placed(None)),
        "file": place.file if place else None,
        "line": place.line if place else None,
    }
