"""The version that a commit asks for, with the footer `Release-As: 2.0.0`."""

import re
from collections.abc import Iterator, Sequence

from relnotes.history.schemes import Released
from relnotes.messages import Message
from relnotes.model import Reason, Release
from relnotes.records import Commit, Tag
from relnotes.versions import parse_version
from relnotes.workspace import Workspace

_FOOTER = re.compile(r"^[ \t]*release-as[:：][ \t]*(\S+)[ \t\r]*$", re.IGNORECASE | re.MULTILINE)
_VERSION = re.compile(r"v?(\d[\w.+-]*)", re.IGNORECASE | re.ASCII)


def requested_tag(
    workspace: Workspace,
    commits: Sequence[Commit],
    release: Release,
    prefix: str,
    releases: Sequence[Released],
    last: Tag | None,
) -> tuple[str, Commit] | None:
    """Return the tag that the newest such footer asks for, and its commit, or warn why not."""
    for commit, text in _requests(workspace, commits, release):
        written = _VERSION.fullmatch(text)
        tag = prefix + written[1] if written else ""
        version = parse_version(tag)
        if version is None:
            workspace.reporter.warn(
                Message(
                    "the Release-As of {commit} is not used, since it names no version",
                    hint="write it as `Release-As: 2.0.0` in a new commit",
                    commit=commit.id[:7],
                )
            )
            continue
        reached = parse_version(last.name) if last else None
        is_passed = reached and reached.is_date == version.is_date and version.precedes(reached)
        if not is_passed and all(other.version != version for other in releases):
            return tag, commit
        if version.is_final:  # A candidate's footer stays in the range after it has been obeyed.
            workspace.reporter.warn(
                Message(
                    "the Release-As of {commit} is not used, since the tags have reached {tag}",
                    hint="ask for a higher version in a new commit",
                    commit=commit.id[:7],
                    tag=tag,
                )
            )
        break
    return None


def _requests(
    workspace: Workspace, commits: Sequence[Commit], release: Release
) -> Iterator[tuple[Commit, str]]:
    """Yield each footer that counts, newest first. An empty commit speaks for every package."""
    reasons: dict[str, Reason] = {}
    for item in release.left_out:
        reasons |= dict.fromkeys(item.commits, item.reason)
    for commit in commits:
        values = _FOOTER.findall(commit.body)
        reason = reasons.get(commit.id)
        if not values or reason in ("reverted", "already-released"):
            continue
        if reason != "outside-path" or not workspace.diffs.diffs([commit])[commit.id].paths:
            yield commit, values[-1]
