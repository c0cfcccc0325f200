"""The translations that people reviewed for other releases, and the glossary's terms."""

from relnotes.edits.listing import StoredFile
from relnotes.edits.po_file import read_translations
from relnotes.errors import UsageError
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.pipeline.build import Built
from relnotes.versions import parse_version
from relnotes.workspace import Workspace


def reviewed_translations(workspace: Workspace, built: Built, language: str) -> dict[str, str]:
    """Return them by text: first the release's own, then those of the nearest earlier release."""
    folder = workspace.store.folder
    listing = folder.listing()
    own = {file for file, _ in listing.files_for(built.collected.range)}
    others = [file for file in listing.files if file.kind == "po" and file.language == language]
    reviewed = dict(built.stored.translations.get(language, {}))
    by_machine = built.stored.machine_translations.get(language, {})
    for text, translation in built.release.translations.get(language, {}).items():
        if text not in by_machine:  # It may be stored under a longer form of its title.
            reviewed.setdefault(text, translation)
    for file in _earlier_first([file for file in others if file not in own], built):
        try:
            done, _ = read_translations(folder.read(file), file.shown)
        except UsageError as error:
            warning = Message("a file's translations are not reused: {error}", error=error.message)
            workspace.reporter.warn(warning)
            continue
        for text, translation in done.items():
            reviewed.setdefault(text, translation)
    return reviewed


def glossary_for(workspace: Workspace, language: str) -> dict[str, str]:
    """Return the word for each of the glossary's terms in that language."""
    keys = (language, language.partition("_")[0], ANY_LANGUAGE)
    terms = {}
    for term, words in workspace.settings.glossary.items():
        word = next((words[key] for key in keys if key in words), None)
        if word:
            terms[term] = word
    return terms


def _earlier_first(files: list[StoredFile], built: Built) -> list[StoredFile]:
    """Sort the earlier releases' files, newest first, before all others."""
    this = parse_version(built.collected.range.name or "")
    earlier = {}
    for file in files:
        version = parse_version(file.stem)
        if version and (this is None or version.precedes(this)):
            earlier[file] = version.order
    newest_first = sorted(earlier, key=earlier.__getitem__, reverse=True)
    return newest_first + [file for file in files if file not in earlier]
