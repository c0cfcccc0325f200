"""Drafting the written notes of the changes that the file has not dealt with yet."""

from dataclasses import dataclass

from relnotes.drafting.facts import ChangeFacts, read_facts
from relnotes.drafting.grouping import group_changes
from relnotes.drafting.target import Target, find_target
from relnotes.files import read_text
from relnotes.pipeline.build import Built
from relnotes.pipeline.outline import changes_in_editing_file, citation_reader
from relnotes.workspace import Workspace
from relnotes.written.citations import CitationReader
from relnotes.written.front_matter import WrittenFile


@dataclass(frozen=True, kw_only=True)
class DraftJob:
    workspace: Workspace
    built: Built
    target: Target
    reader: CitationReader
    facts: list[ChangeFacts]

    def current_file(self) -> WrittenFile:
        path = self.target.path
        return self.target.read(read_text(path) if path.exists() else "")

    def new_changes(self) -> list[ChangeFacts]:
        """Return the changes that no earlier draft has seen, and that no person has placed."""
        file = self.current_file()
        placed = changes_in_editing_file(self.built.release, self.built.stored.edits)
        for block in file.document.blocks:
            cited = self.reader.entries(block.text, file.document.definitions)
            placed.update(entry.commits[0] for entry in cited)
        return [
            change
            for change in self.facts
            if change.id not in placed and (file.covers is None or file.is_later(change.entry))
        ]


def prepare_draft(workspace: Workspace, built: Built) -> DraftJob:
    titles = (entry.title for entry in built.release.entries)
    return DraftJob(
        workspace=workspace,
        built=built,
        target=find_target(workspace, built, titles),
        reader=citation_reader(built.release, built.collected, workspace.run_settings),
        facts=read_facts(workspace, built),
    )


def draft_from_titles(job: DraftJob) -> int:
    """Add the new changes without a model, and return how many there were."""
    changes = job.new_changes()
    text = ""
    if changes:
        sections = job.built.release.sections
        text = group_changes(changes, sections, job.workspace.settings, job.target.language)
    job.target.add(text, job.built.release.entries)
    return len(changes)
