"""Why a PR or a commit is in a release, or is not."""

from collections.abc import Iterator

from relnotes.edits.apply import ByReference
from relnotes.errors import UsageError
from relnotes.model import Entry, LeftOut, Release, all_sections
from relnotes.pipeline.release_index import ReleaseIndex
from relnotes.workspace import Workspace
from relnotes.yamlfile.scalars import reference

_ORIGINS = {
    "forge": "the PR's labels",
    "title": "the title",
    "body": "the PR's body",
    "edited": "an edit",
    "guessed": "a guess",
}


def explain_change(typed: str, release: Release, workspace: Workspace) -> Iterator[str]:
    try:
        target = reference(typed)
    except ValueError as error:
        target = workspace.repository.resolve([typed])[0] or ""
        if not target:
            raise UsageError(str(error)) from None
    everything: list[Entry | LeftOut] = [*release.entries, *release.left_out]
    found = ByReference((item, item.pr, item.commits) for item in everything).get(target)
    span = f"{release.previous}..{release.version}" if release.previous else release.version
    if isinstance(found, Entry):
        yield from _listed(found, span, release, workspace)
    elif found:
        yield f"{_name(found.commits[0], workspace)} is left out of {span}: {found.reason}."
        yield f"  {_why_left_out(found, release, workspace)}"
    else:
        yield _elsewhere(target, span, workspace)


def _listed(entry: Entry, span: str, release: Release, workspace: Workspace) -> Iterator[str]:
    yield f"{entry.reference} ({entry.title}) is in {span}."
    yield f"  Commits: {', '.join(commit[:7] for commit in entry.commits)}"
    base = (
        f"{release.previous} has no copy of it" if release.previous else "this is the first release"
    )
    yield f"  Why: {entry.shown_by or f'{base}, and nothing reverts or excludes it'}"
    if entry.same_title_as:
        yield f"  But: {_name(entry.same_title_as, workspace)}, which is released, has the same title"
    for label in entry.labels:
        source = f" ({label.source})" if label.source else ""
        yield f"  Label {label.name}: from {_ORIGINS[label.origin]}{source}"
    section = next(s for s in all_sections(release.sections) if s.id == entry.section)
    yield f"  Section {section.id} ({' / '.join(section.title.values())}): {entry.placed_by}"


def _why_left_out(item: LeftOut, release: Release, workspace: Workspace) -> str:
    if item.reason == "excluded":
        return f"It is excluded by {item.excluded_by}."
    if item.because_of is None:
        is_merge = item.reason == "merge"
        return (
            "It only joins branches; their commits are listed."
            if is_merge
            else "It changes no file in the paths."
        )
    other = _name(item.because_of, workspace)
    if item.reason == "already-released":
        return f"{release.previous} shipped it as {other}."
    order = [left.commits[0] for left in release.left_out]
    is_target = item.because_of not in order or order.index(item.because_of) < order.index(
        item.commits[0]
    )
    return f"{other} reverted it." if is_target else f"It reverts {other}, so the two cancel."


def _name(id_: str, workspace: Workspace) -> str:
    commit = workspace.commits.find([id_])[id_]
    mark = workspace.site.parse_merge(commit)
    number = f"{workspace.site.pr_prefix}{mark.number}, " if mark and mark.number else ""
    return f"{number}commit {id_[:7]} ({mark.title if mark else commit.subject})"


def _elsewhere(target: str, span: str, workspace: Workspace) -> str:
    where = ReleaseIndex(workspace)
    commit = workspace.repository.resolve([target])[0] if len(target) >= 7 else None
    if commit is None and not target.isdecimal():
        raise UsageError(f"there is no commit {target} in this clone; check the id, or fetch it")
    name = target[:7] if commit else f"{workspace.site.pr_prefix}{target}"
    tag = where.of_commit(commit) if commit else (where.of_pr(int(target)) or [None])[0]
    if tag is None:
        return f"{name} is not in {span}, nor in any tagged release."
    return f"{name} is not in {span}. It came out in {tag}; see `relnotes explain {target} {tag}`."
