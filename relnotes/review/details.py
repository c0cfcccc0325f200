"""What the page asks for only when it is looked at: one change, a search, and the preview."""

from collections.abc import Sequence

from relnotes.api import render
from relnotes.change_keys import change_key
from relnotes.commands.explain import why_left_out, why_listed
from relnotes.conventions.bodies import without_comments
from relnotes.messages import Message
from relnotes.model import Entry, LeftOut
from relnotes.records import Commit
from relnotes.review.actions import StaleError
from relnotes.review.rows import Json
from relnotes.review.safe_html import document_html
from relnotes.review.source import Reading
from relnotes.ui_language import localized

_SIGNATURES = ("co-authored-by:", "signed-off-by:")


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
    description = pull.body if pull and pull.body.strip() else _from_messages(head, others)
    return {
        "description": without_comments(description).strip(),
        "paths": workspace.diffs.diffs([head])[head.id].paths,
        "why": list(map(localized, why)),
    }


def _from_messages(head: Commit, others: Sequence[Commit]) -> str:
    """Return what the commits say, without co-authors, and with each listed subject only once."""
    subjects = [f"* {one.subject}" for one in reversed(others) if not one.is_merge]
    lines = []
    listed = set()
    for line in [*head.body.splitlines(), *subjects]:
        if line not in listed and not line.casefold().startswith(_SIGNATURES):
            lines.append(line)
        if line.startswith("* "):
            listed.add(line)
    return "\n".join(lines)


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
