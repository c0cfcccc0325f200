"""A checkout of any shape: where it is, its tags, its remotes and its files."""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.history.git import Git, GitError
from relnotes.records import Tag

_TAG_FIELDS = (
    "refname:strip=2",
    "objecttype",
    "objectname",
    "creatordate:raw",
    "*objecttype",
    "*objectname",
    "*committerdate:raw",
    "if:equals=tag)%(objecttype)%(then)%(contents)%(end",
)
_LIST_TAGS = (
    "for-each-ref",
    "--format=" + "".join(f"%({field})%00" for field in _TAG_FIELDS),
    "refs/tags",
)
_REMOTE_KEYS = r"^(remote\..*\.(url|tagopt|promisor)|url\..*\.insteadof)$"
_LIST_REMOTES = ("config", "-z", "--get-regexp", _REMOTE_KEYS)
_VAST = 1_000_000  # objects, which is some 100,000 commits


class Repository:
    def __init__(self, folder: Path, *, offline: bool = False) -> None:
        if not os.access(folder, os.X_OK) or not folder.is_dir():
            raise UsageError(f"{folder} is not a folder that can be opened; check the path")
        folder = folder.resolve()
        facts = Git(folder, offline=offline).run(
            "rev-parse", "--is-inside-work-tree", "--git-path", "shallow", "--show-cdup"
        )
        in_work_tree, shallow, *way_up = os.fsdecode(facts).split("\n")
        self.has_work_tree = in_work_tree == "true"
        self.root = (folder / way_up[0]).resolve() if self.has_work_tree else folder
        # In a subfolder git would report that folder's paths only.
        self.git = Git(self.root, offline=offline)
        self._shallow_file = folder / shallow
        self._started: dict[tuple[str, ...], Callable[[], bytes]] = {}

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        """Git lists the remotes and the tags, while the caller does something else."""
        self._started = {c: self.git.start(*c, or_none=True) for c in (_LIST_REMOTES, _LIST_TAGS)}
        try:
            yield
            _ = self.tags
        finally:
            self._started.clear()  # GitPython ends what is left.

    def _listing(self, command: tuple[str, ...]) -> str:
        output = self._started.pop(command, None) or self.git.start(*command, or_none=True)
        return output().decode(errors="replace")

    @cached_property
    def cut_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        if not self._shallow_file.is_file():
            return frozenset()
        return frozenset(self._shallow_file.read_text(encoding="ascii").split())

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tags that lead to a commit, by name."""
        output = self._listing(_LIST_TAGS)
        fields = [iter(f"\n{output}".split("\0"))] * len(_TAG_FIELDS)
        rows = [(name[1:], *rest) for name, *rest in zip(*fields, strict=False)]
        # Before git 2.45, `*` peels only one level of a tag of a tag.
        nested = [row[2] for row in rows if row[4] == "tag"]
        peeled = dict(zip(nested, self.resolve(nested), strict=True))
        dates = self.commit_dates(filter(None, peeled.values()))
        tags = {}
        for name, kind, target, date, inner_kind, inner, committed, message in rows:
            if kind == "commit":
                tags[name] = Tag(name, target, moment := _moment(date), moment)
            elif inner_kind == "commit":
                tags[name] = Tag(
                    name, inner, _moment(date or committed), _moment(committed), message
                )
            elif commit := peeled.get(target):
                tags[name] = Tag(name, commit, _moment(date), dates[commit], message)
        return tags

    def resolve(self, revisions: Sequence[str]) -> list[str | None]:
        """The commit that each revision names, or None."""
        return self._look_up([f"{revision}^{{commit}}" for revision in revisions])

    def _look_up(self, names: Sequence[str]) -> list[str | None]:
        if not names:
            return []
        output = self.git.text("cat-file", "--batch-check=%(objectname)", lines=names)
        return [None if " " in line else line for line in output.split("\n")[:-1]]

    def commit_dates(self, commits: Iterable[str]) -> dict[str, datetime.datetime]:
        wanted = list(commits)
        if not wanted:
            return {}
        layout = ("--format=%H %cd", "--date=raw", "--encoding=UTF-8")
        output = self.git.text("rev-list", "--no-walk", *layout, "--stdin", lines=wanted)
        rows = (line.partition(" ") for line in output.splitlines()[1::2])
        return {commit: _moment(date) for commit, _, date in rows}

    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]:
        """Those of the tags that are on the commit or on its ancestors."""
        beyond = self._commits_beyond(commit, among)
        return {name for name in among if self.tags[name].commit not in beyond}

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]:
        """Those of the tags that are on the commit or on its descendants."""
        later = {commit, *self._commits_beyond(commit, among, "--ancestry-path")}
        return {name for name in among if self.tags[name].commit in later}

    def _commits_beyond(self, commit: str, tags: Sequence[str], *options: str) -> set[str]:
        """Git walks only as far as the tags are from the commit; `--contains` walks everything."""
        if not tags:
            return set()
        tips = [*(self.tags[name].commit for name in tags), f"^{commit}"]
        return set(self.git.text("rev-list", *options, "--stdin", lines=tips).split())

    def common_ancestors(self, commits: Sequence[str]) -> list[str]:
        """A newest commit that all of these descend from; empty when there is none."""
        if len(commits) <= 1:
            return list(commits)
        return self.git.text("merge-base", "--octopus", *commits, or_none=True).split()[:1]

    def is_on_default_branch(self) -> bool:
        """The branch that a forge means by HEAD."""
        layout = "--format=%(HEAD)%(refname:strip=2) %(symref:strip=3)"
        rows = self.git.text(
            "for-each-ref", layout, "refs/heads", "refs/remotes/origin/HEAD"
        ).split("\n")
        current = next((row[1:].strip() for row in rows if row.startswith("*")), None)
        told = [
            row.split()[1] for row in rows if row.startswith(" origin/HEAD ") and row.split()[1:]
        ]
        return current in (told or ["main", "master"])

    def branches(self) -> list[str]:
        layout = "--format=%(refname:strip=2)"
        return self.git.text("for-each-ref", layout, "refs/heads", "refs/remotes").split()

    @cached_property
    def _remote_config(self) -> list[tuple[str, str]]:
        output = self._listing(_LIST_REMOTES)
        rows = (item.partition("\n") for item in output.split("\0") if item)
        return [(key, value) for key, _, value in rows]

    def remotes(self) -> dict[str, str]:
        """Each remote's address, with a shorthand such as `gh:` spelt out."""
        shorthands = {
            value: key.removeprefix("url.").removesuffix(".insteadof")
            for key, value in self._remote_config
            # One that stands for a whole host leads to a mirror, not to the project's pages.
            if key.endswith(".insteadof") and "." not in value
        }
        remotes: dict[str, str] = {}
        for key, address in self._remote_config:
            if key.endswith(".url"):
                short = max(filter(address.startswith, shorthands), key=len, default="")
                name = key.removeprefix("remote.").removesuffix(".url")
                remotes.setdefault(name, shorthands.get(short, "") + address[len(short) :])
        return remotes

    @property
    def fetches_no_tags(self) -> bool:
        """Whether it was cloned with `--no-tags`."""
        return ("remote.origin.tagopt", "--no-tags") in self._remote_config

    @property
    def is_partial(self) -> bool:
        """Whether git fetches objects when they are first read."""
        return any(key.endswith(".promisor") for key, _ in self._remote_config)

    @cached_property
    def is_vast(self) -> bool:
        rows = (line.partition(": ") for line in self.git.text("count-objects", "-v").splitlines())
        return sum(int(n) for name, _, n in rows if name in ("count", "in-pack")) > _VAST

    def paths_in(self, commits: Sequence[str], paths: Iterable[str]) -> list[frozenset[str]]:
        """For each commit, those of the paths that its tree has."""
        wanted = sorted(set(paths))
        names = [f"{commit}:{path}" for commit in commits for path in wanted]
        try:
            found = iter(self._look_up(names))
        except GitError:  # A partial clone that cannot fetch its trees; reading the diffs warns.
            return [frozenset() for _ in commits]
        return [frozenset(path for path in wanted if next(found)) for _ in commits]

    def folders(self, commit: str) -> list[str]:
        return self.git.text("ls-tree", "-r", "-d", "-z", "--name-only", commit).split("\0")[:-1]

    def added_in(self, path: str) -> str | None:
        """The commit that added the file which HEAD has at this path."""
        if self._look_up([f"HEAD:{path}"]) == [None]:
            return None
        options = ("-1", "--format=%H", "--diff-filter=A", "--no-renames", "--no-show-signature")
        found = self.git.text(
            "-c", "log.follow=false", "log", *options, "--encoding=UTF-8", "--", path
        )
        return found.strip() or None

    def committed_files(self, folder: str) -> list[str]:
        if self._look_up([f"HEAD:{folder}"]) == [None]:
            return []
        return self.git.text("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", folder).split(
            "\0"
        )[:-1]

    def committed_file(self, name: str) -> bytes | None:
        """A top-level file as HEAD has it, for a clone without a work tree."""
        if self._look_up([f"HEAD:{name}"]) == [None]:
            return None
        return self.git.run("cat-file", "blob", f"HEAD:{name}")


def _moment(raw: str) -> datetime.datetime:
    """Git's `1610550469 +0800`. A date that imported histories have mangled reads as 1970."""
    try:
        seconds, offset = raw.split()
        return datetime.datetime.fromtimestamp(int(seconds), _zone(offset))
    except (ValueError, OverflowError, OSError):
        return datetime.datetime.fromtimestamp(0, datetime.UTC)


@cache
def _zone(offset: str) -> datetime.timezone:
    minutes = int(offset[1:-2]) * 60 + int(offset[-2:])
    return datetime.timezone(datetime.timedelta(minutes=minutes * int(f"{offset[0]}1")))
