"""Why a PR or a commit is in a release, or is not."""

from collections.abc import Iterator, Sequence

from relnotes.change_keys import index_changes
from relnotes.errors import UsageError
from relnotes.messages import Location, Message, joined
from relnotes.model import REASON_NAMES, Entry, LeftOut, Release, Section, all_sections
from relnotes.pipeline.build import Built
from relnotes.pipeline.outline import citation_reader
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.workspace import Workspace
from relnotes.written.document import Block
from relnotes.written.front_matter import WrittenFile
from relnotes.yamlfile.scalars import InvalidValueError, reference

_ORIGINS = {
    "forge": Message("the PR's labels"),
    "title": Message("the title"),
    "body": Message("the PR's body"),
    "edited": Message("an edit"),
    "guessed": Message("a guess"),
}


def explain_change(change: str, built: Built, workspace: Workspace) -> Iterator[Message]:
    """Yield the lines that say why a PR or a commit is in the release, or where else it is."""
    release = built.release
    try:
        target = reference(change)
    except InvalidValueError as error:
        target = workspace.repository.resolve([change])[0] or ""
        if not target:
            raise UsageError(error.message) from None
    everything: list[Entry | LeftOut] = [*release.entries, *release.left_out]
    found = index_changes(everything).get(target)
    range_ = f"{release.previous}..{release.version}" if release.previous else release.version
    if isinstance(found, Entry):
        yield Message(
            "{change} ({title}) is in {range}.",
            change=found.reference,
            title=found.title,
            range=range_,
        )
        yield from map(_indented, why_listed(found, release, workspace))
        yield from map(_indented, _in_written_notes(found, built, workspace))
    elif found:
        yield Message(
            "{change} is left out of {range}: {reason}.",
            change=_describe_commit(found.commits[0], workspace),
            range=range_,
            reason=REASON_NAMES[found.reason],
        )
        yield _indented(why_left_out(found, release, workspace))
    else:
        yield _where_released(target, range_, workspace)


def _indented(line: Message) -> Message:
    return joined(["  ", line], separator="")


def why_listed(entry: Entry, release: Release, workspace: Workspace) -> Iterator[Message]:
    """Yield why a change is in the release, with these labels and in this section."""
    yield Message("Commits: {commits}", commits=joined(commit[:7] for commit in entry.commits))
    if entry.shown_by:
        yield Message("Why: {reason}", reason=entry.shown_by)
    elif release.previous:
        yield Message(
            "Why: {previous} has no copy of it, and nothing reverts or excludes it",
            previous=release.previous,
        )
    else:
        yield Message("Why: this is the first release, and nothing reverts or excludes it")
    if entry.same_title_as:
        other = _describe_commit(entry.same_title_as, workspace)
        yield Message("But: {other}, which is released, has the same title", other=other)
    for label in entry.labels:
        origin = _ORIGINS[label.origin]
        if label.source:
            yield Message(
                "Label {label}: from {origin} ({source})",
                label=label.name,
                origin=origin,
                source=label.source,
            )
        else:
            yield Message("Label {label}: from {origin}", label=label.name, origin=origin)
    section = next(one for one in all_sections(release.sections) if one.id == entry.section)
    yield Message(
        "Section {id} ({title}): {reason}",
        id=section.id,
        title=joined(section.title.values(), " / "),
        reason=entry.placed_by,
    )
    for other_section in all_sections(release.sections):
        if other_section is not section and _has(other_section.entries, entry):
            yield Message("Also in {id}: it is a breaking change", id=other_section.id)


def _in_written_notes(entry: Entry, built: Built, workspace: Workspace) -> Iterator[Message]:
    """Say where each written file cites a change, and what is printed of it besides."""
    written = built.release.written
    if written is None:
        return
    reader = citation_reader(built.release, built.collected, workspace.run_settings)
    for file in built.stored.written:
        is_cited = False
        for block in file.document.blocks:
            if _has(reader.entries(block.text, file.document.definitions), entry):
                is_cited = True
                yield _cited_at(block, file.name)
        if not is_cited:
            yield _uncited(entry, written.outlines[file.language], file)


def _cited_at(block: Block, file: str) -> Message:
    place = Location(file, block.start + 1)
    topic = joined(block.topic, " > ")
    if block.is_folded:
        return Message("Cited at {place}, folded under {topic}", place=place, topic=topic)
    if block.topic:
        return Message("Cited at {place}, under {topic}", place=place, topic=topic)
    return Message("Cited at {place}", place=place)


def _uncited(entry: Entry, outline: Sequence[Section], file: WrittenFile) -> Message:
    sections = all_sections(outline)
    folded = all_sections([section for section in sections if section.folded])
    if any(_has(section.entries, entry) for section in folded):
        return Message("Not cited in {file}: 'rest: fold' folds it", file=file.name)
    if not any(_has(section.entries, entry) for section in sections):
        return Message("Not cited in {file}: 'rest: omit' omits it", file=file.name)
    if entry.breaking:
        return Message("Not cited in {file}: it is listed, since it is breaking", file=file.name)
    if file.is_later(entry):
        return Message("Not cited in {file}: it is listed, since it landed later", file=file.name)
    return Message("Not cited in {file}: it is listed in its section", file=file.name)


def _has(entries: Sequence[Entry], entry: Entry) -> bool:
    return any(other.commits == entry.commits for other in entries)


def why_left_out(item: LeftOut, release: Release, workspace: Workspace) -> Message:
    """Say why the notes do not list a change."""
    if item.reason == "excluded":
        return Message("It is excluded by {rule}.", rule=item.excluded_by)
    if item.because_of is None:
        if item.reason == "merge":
            return Message("It only joins branches; their commits are listed.")
        return Message("It changes no file in the paths.")
    other = _describe_commit(item.because_of, workspace)
    if item.reason == "already-released":
        return Message("{previous} shipped it as {other}.", previous=release.previous, other=other)
    order = [left.commits[0] for left in release.left_out]
    if item.because_of in order and order.index(item.because_of) >= order.index(item.commits[0]):
        return Message("It reverts {other}, so the two cancel.", other=other)
    return Message("{other} reverted it.", other=other)


def _describe_commit(id_: str, workspace: Workspace) -> Message:
    commit = workspace.commits.find([id_])[id_]
    merge = workspace.site.parse_merge(commit)
    title = merge.title if merge else commit.subject
    if merge and merge.number:
        pr = f"{workspace.site.pr_prefix}{merge.number}"
        return Message("{pr}, commit {id} ({title})", pr=pr, id=id_[:7], title=title)
    return Message("commit {id} ({title})", id=id_[:7], title=title)


def _where_released(target: str, range_: str, workspace: Workspace) -> Message:
    index = ReleaseIndex(workspace)
    commit = workspace.repository.resolve([target])[0] if len(target) >= 7 else None
    if commit:
        name = target[:7]
        tag = index.of_commit(commit)
    elif target.isdecimal():
        name = f"{workspace.site.pr_prefix}{target}"
        tag, _ = index.of_pr(int(target)) or (None, None)
    else:
        raise UsageError(
            Message(
                "there is no commit {id} in this clone", hint="check the id, or fetch it", id=target
            )
        )
    if tag is None:
        return Message(
            "{change} is not in {range}, nor in any tagged release.", change=name, range=range_
        )
    return Message(
        "{change} is not in {range}. It came out in {tag}; see `relnotes explain {target} {tag}`.",
        change=name,
        range=range_,
        tag=tag,
        target=target,
    )
