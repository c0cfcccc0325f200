"""What the page asks for only when it is looked at: one change, a search, and the preview."""

from relnotes.api import render
from relnotes.commands.explain import why_left_out, why_listed
from relnotes.conventions.bodies import without_comments
from relnotes.messages import Message
from relnotes.model import Entry, LeftOut
from relnotes.review.actions import StaleError
from relnotes.review.ids import change_key
from relnotes.review.rows import Json
from relnotes.review.safe_html import document_html
from relnotes.review.source import Reading
from relnotes.ui_language import localized


def describe_change(reading: Reading, key: str) -> Json:
    """Return a change's description, all of its files, and why it is listed or left out."""
    release, workspace = reading.release, reading.workspace
    everything: list[Entry | LeftOut] = [*release.entries, *release.left_out]
    change = next((one for one in everything if change_key(one) == key), None)
    if change is None:
        raise StaleError(Message("this release has no change '{key}'", key=key[:40]))
    if isinstance(change, Entry):
        why = list(why_listed(change, release, workspace))
    else:
        why = [why_left_out(change, release, workspace)]
    commits = workspace.commits.find(change.commits)
    head, *others = (commits[id_] for id_ in change.commits)
    pull = reading.collected.changes.pulls.by_number.get(change.pr or 0)
    messages = [head.body, *(f"* {one.subject}" for one in reversed(others) if not one.is_merge)]
    description = pull.body if pull and pull.body.strip() else "\n".join(messages)
    return {
        "description": without_comments(description).strip(),
        "paths": workspace.diffs.diffs([head])[head.id].paths,
        "why": list(map(localized, why)),
    }


def search_paths(reading: Reading, text: str) -> Json:
    """Return the keys of the changes that touch a file with this text in its path."""
    wanted = text.casefold()
    everything: list[Entry | LeftOut] = [*reading.release.entries, *reading.release.left_out]
    keys = []
    for change in everything:
        if any(wanted in path.casefold() for path in reading.paths.get(change.commits[0], ())):
            keys.append(change_key(change))
    return {"keys": keys}


def preview(reading: Reading, languages: str | None) -> Json:
    """Return the notes as `relnotes --lang` prints them, and as safe HTML."""
    release = reading.build().release
    markdown = render(release, lang=languages) if languages else render(release)
    return {"markdown": markdown, "html": document_html(markdown)}
