"""The prompt that asks a model for written notes. templates/prompts/draft.txt.j2 has its words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Literal

from relnotes.drafting.by_title import heading_in
from relnotes.drafting.descriptions import DescriptionReader
from relnotes.drafting.facts import ChangeFacts
from relnotes.globs import path_matcher
from relnotes.history.pull_templates import read_template_text
from relnotes.model import ANY_LANGUAGE
from relnotes.pipeline.build import Built
from relnotes.rendering.languages import parse_locale
from relnotes.rendering.sandbox import Templates
from relnotes.resources import TEMPLATES
from relnotes.text import one_line
from relnotes.versions import parse_version
from relnotes.workspace import Workspace
from relnotes.written import marks
from relnotes.written.front_matter import WrittenFile, read_written

_DESCRIPTION_LENGTH = 360
_MOST_PATHS = 3
_MOST_TOPICS = 80
_EXAMPLE_LENGTH = 3000
# The earlier parts' bullets may take this much for each change of the part, so that a small part
# stays a small prompt.
_EARLIER_PER_CHANGE = 150
_NUMBERS = re.compile(r"\[?[#!]\d+(?:\]\([^()\s]*\))?(?:[ ,]+\[?[#!]\d+(?:\]\([^()\s]*\))?)*")


Fault = Literal["cut", "uncited", "incomplete"]


@dataclass(frozen=True, kw_only=True)
class Correction:
    """What was wrong with the last answer. At temperature 0 the same prompt would repeat it."""

    fault: Fault
    attempt: int
    """The number of the new request, which makes it differ when the fault does not."""


class Brief:
    def __init__(
        self, workspace: Workspace, built: Built, facts: Sequence[ChangeFacts], language: str
    ) -> None:
        self._workspace = workspace
        self._built = built
        self._facts = facts
        self._language = language
        self._is_ignored = path_matcher(workspace.settings.guess.ignore_paths)

    def prompt(
        self,
        changes: Sequence[ChangeFacts],
        file: WrittenFile,
        *,
        wants_highlights: bool,
        correction: Correction | None = None,
    ) -> str:
        """Return the prompt for these changes. `file` has what is written so far."""
        workspace, release = self._workspace, self._built.release
        headings = workspace.settings.headings
        lines = self._line_counts(changes)
        described = [self._describe(change, lines.get(change.id)) for change in changes]
        room = len(changes) * _EARLIER_PER_CHANGE
        context = {
            "project": workspace.site.project_path or workspace.repository.root.name,
            "version": None if release.unreleased else release.version,
            "language": parse_locale(self._language, ["zh", "en"]).english_name,
            "is_chinese": self._language.startswith("zh"),
            "prefix": workspace.site.pr_prefix,
            "total": len(self._facts),
            "changes": described,
            "wants_highlights": wants_highlights,
            "highlights": heading_in(headings.highlights, self._language),
            "upgrade": heading_in(headings.upgrade, self._language),
            "internal": heading_in(headings.internal, self._language),
            "glossary": self._glossary(),
            "example": self._example[: max(room, _EXAMPLE_LENGTH // 3)].rpartition("\n")[0],
            "topics": _topics(file),
            "earlier": _open_bullets(file, room) if wants_highlights else [],
            "correction": asdict(correction) if correction else None,
        }
        return Templates(TEMPLATES / "prompts" / "draft.txt.j2", str).render(context)

    def _describe(self, change: ChangeFacts, lines: int | None) -> dict[str, object]:
        entry = change.entry
        length = _DESCRIPTION_LENGTH * (3 if entry.breaking else 1)
        labels = [label.name for label in entry.labels if label.origin != "guessed"]
        return {
            "reference": entry.reference,
            "title": entry.title,
            "labels": [*labels, *entry.tags],
            "breaking": entry.breaking,
            "note": entry.note,
            "files": len(change.paths),
            "lines": lines,
            "paths": self._main_paths(change.paths),
            "description": self._descriptions.summary(change.description, entry.title, length),
        }

    def _main_paths(self, paths: Sequence[str]) -> list[str]:
        """Return a few files, or the folders that hold the most. Tests and docs come last."""
        main = [path for path in paths if not self._is_ignored(path)] or paths
        if len(main) <= _MOST_PATHS:
            return [one_line(path) for path in main]
        by_folder: dict[str, list[str]] = {}
        for path in main:
            by_folder.setdefault(path.rpartition("/")[0], []).append(path)
        sizes = Counter({folder: len(files) for folder, files in by_folder.items()})
        return [
            one_line(f"{folder}/*" if folder and size > 1 else by_folder[folder][0])
            for folder, size in sizes.most_common(_MOST_PATHS)
        ]

    def _line_counts(self, changes: Sequence[ChangeFacts]) -> dict[str, int]:
        if self._workspace.repository.is_partial:  # Git would fetch every changed file.
            return {}
        wanted = {change.id for change in changes}
        everything = self._built.collected.changes.selection.everything
        commits = [c for change in everything for c in change.commits if c.id in wanted]
        return self._workspace.diffs.line_counts(commits)

    def _glossary(self) -> dict[str, str]:
        codes = (self._language, self._language.partition("_")[0], ANY_LANGUAGE)
        return {
            term: next((words[code] for code in codes if code in words), term)
            for term, words in self._workspace.settings.glossary.items()
        }

    @cached_property
    def _descriptions(self) -> DescriptionReader:
        return DescriptionReader(
            [change.description for change in self._facts],
            read_template_text(self._workspace.repository),
            self._workspace.settings.lint.vague_titles,
        )

    @cached_property
    def _example(self) -> str:
        """The start of the last earlier release's notes, in this language if it has them."""
        release = self._built.release
        own = parse_version(release.version) or parse_version(release.previous or "")
        folder = self._workspace.store.folder
        earlier = []
        for file in folder.listing().files:
            version = parse_version(file.stem)
            if file.kind != "md" or not version or not own:
                continue
            if version.precedes(own) or (release.unreleased and version == own):
                earlier.append((file.language == self._language, version.order, file.name, file))
        for *_, file in sorted(earlier, reverse=True):
            written = read_written(folder.read(file), file.shown, file.language)
            if written:
                body = "\n".join(written.document.lines[written.document.body_start :])
                # Its numbers are no use, and a model might cite them.
                return _NUMBERS.sub("#…", marks.without_unreviewed(body))[:_EXAMPLE_LENGTH] + "\n"
        return ""


def _topics(file: WrittenFile) -> list[str]:
    lines = []
    for heading in file.document.headings[:_MOST_TOPICS]:
        fold = f" {marks.FOLD}" if heading.has_fold_mark else ""
        lines.append(f"{'#' * len(heading.topic)} {heading.text}{fold}")
    return lines


def _open_bullets(file: WrittenFile, room: int) -> list[str]:
    """Return the bullets that fit. Those that come first in their topics are the main ones."""
    seen: Counter[tuple[str, ...]] = Counter()
    ranked = []
    for block in file.document.blocks:
        if block.kind == "item" and not block.is_folded:
            seen[block.topic] += 1
            ranked.append((seen[block.topic], block.start, one_line(block.text)))
    chosen = []
    for _, start, text in sorted(ranked):
        room -= len(text)
        if room < 0:
            break
        chosen.append((start, text))
    return [text for _, text in sorted(chosen)]
