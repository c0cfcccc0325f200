"""A checkout of any shape: where it is, its tags, its remotes and its files."""

import datetime
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import compress, islice
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.history.dates import commit_dates
from relnotes.history.git import Git, GitError
from relnotes.history.tags import Tags
from relnotes.messages import Message
from relnotes.records import Tag

_REMOTE_KEYS = r"^(remote\..*\.(url|tagopt|promisor)|url\..*\.insteadof)$"
_HUGE = 1_000_000  # objects, which is some 100,000 commits


class Repository:
    """The git repository that a folder is in."""

    def __init__(self, folder: Path, *, offline: bool = False) -> None:
        if not os.access(folder, os.X_OK) or not folder.is_dir():
            raise UsageError(
                Message(
                    "{folder} is not a folder that can be opened",
                    hint="check the path",
                    folder=folder,
                )
            )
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
        self.tags = Tags(self.git)

    @contextmanager
    def reading_ahead(self) -> Iterator[None]:
        """Let git list the tags while the block runs."""
        self.tags.start_listing()
        try:
            yield
        finally:
            _ = self.tags.names  # Also after an error, so that git is not left running.

    @cached_property
    def cut_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone lacks."""
        if not self._shallow_file.is_file():
            return frozenset()
        return frozenset(self._shallow_file.read_text(encoding="ascii").split())

    def resolve(self, revisions: Sequence[str]) -> list[str | None]:
        """Return the commit that each revision names, or None."""
        return self.git.look_up([f"{revision}^{{commit}}" for revision in revisions])

    def refs(self) -> str:
        """Return a text that changes whenever HEAD, a branch or a tag does."""
        return self.git.text("show-ref", "--head", or_none=True)

    def commit_dates(self, commits: Iterable[str]) -> dict[str, datetime.datetime]:
        """Return when each commit was committed."""
        return commit_dates(self.git, commits)

    def tags_before(self, commit: str, among: Sequence[str]) -> set[str]:
        """Return those of the tags that are on the commit or on its ancestors."""
        tags = self.tags.named(among)
        beyond = self._commits_beyond(commit, [tag.commit for tag in tags])
        return {tag.name for tag in tags if tag.commit not in beyond}

    def tags_after(self, commit: str, among: Sequence[str]) -> set[str]:
        """Return those of the tags that are on the commit or on its descendants."""
        tags = self.tags.named(among)
        later = self._commits_beyond(commit, [tag.commit for tag in tags], "--ancestry-path")
        return {tag.name for tag in tags if tag.commit == commit or tag.commit in later}

    def tags_containing(self, commit: str) -> list[Tag]:
        """Return every tag on the commit or on its descendants. No other tag is read."""
        tips = sorted(set(self.tags.targets.values()))
        return self.tags.on({commit, *self._commits_beyond(commit, tips, "--ancestry-path")})

    def _commits_beyond(self, commit: str, tips: Sequence[str], *options: str) -> set[str]:
        """Git walks only as far as the tips are from the commit; `--contains` walks everything."""
        if not tips:
            return set()
        revisions = [*tips, f"^{commit}"]
        return set(self.git.text("rev-list", *options, "--stdin", lines=revisions).split())

    def common_ancestors(self, commits: Sequence[str]) -> list[str]:
        """Return a newest commit that all of these descend from, or nothing if there is none."""
        if len(commits) <= 1:
            return list(commits)
        return self.git.text("merge-base", "--octopus", *commits, or_none=True).split()[:1]

    def is_on_default_branch(self) -> bool:
        """Return whether the current branch is the one that a forge means by HEAD."""
        layout = "--format=%(HEAD)%(refname:strip=2) %(symref:strip=3)"
        output = self.git.text("for-each-ref", layout, "refs/heads", "refs/remotes/origin/HEAD")
        current = None
        defaults = ["main", "master"]
        for row in output.split("\n"):
            if row.startswith("*"):
                current = row[1:].strip()
            elif row.startswith(" origin/HEAD "):
                defaults = row.split()[1:2] or defaults
        return current in defaults

    def branches(self) -> list[str]:
        """Return the names of the local and remote branches."""
        layout = "--format=%(refname:strip=2)"
        return self.git.text("for-each-ref", layout, "refs/heads", "refs/remotes").split()

    @cached_property
    def _remote_config(self) -> list[tuple[str, str]]:
        output = self.git.text("config", "-z", "--get-regexp", _REMOTE_KEYS, or_none=True)
        rows = (item.partition("\n") for item in output.split("\0") if item)
        return [(key, value) for key, _, value in rows]

    def remotes(self) -> dict[str, str]:
        """Return each remote's address, with a shorthand such as `gh:` expanded."""
        shorthands = {
            value: key.removeprefix("url.").removesuffix(".insteadof")
            for key, value in self._remote_config
            # One that stands for a whole host leads to a mirror, not to the project's pages.
            if key.endswith(".insteadof") and "." not in value
        }
        remotes: dict[str, str] = {}
        for key, address in self._remote_config:
            if not key.endswith(".url"):
                continue
            name = key.removeprefix("remote.").removesuffix(".url")
            matching = [short for short in shorthands if address.startswith(short)]
            longest = max(matching, key=len, default="")
            remotes.setdefault(name, shorthands.get(longest, "") + address.removeprefix(longest))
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
    def is_huge(self) -> bool:
        """Whether reading its whole history would take seconds."""
        objects = 0
        for line in self.git.text("count-objects", "-v").splitlines():
            name, _, number = line.partition(": ")
            if name in ("count", "in-pack"):
                objects += int(number)
        return objects > _HUGE

    def paths_in(self, commits: Sequence[str], paths: Iterable[str]) -> list[frozenset[str]]:
        """Return, for each commit, those of the paths that its tree has."""
        wanted = sorted(set(paths))
        names = [f"{commit}:{path}" for commit in commits for path in wanted]
        try:
            found = iter(self.git.look_up(names))
        except GitError:  # A partial clone that cannot fetch its trees; reading the diffs warns.
            return [frozenset() for _ in commits]
        present = []
        for _ in commits:
            ids = islice(found, len(wanted))
            present.append(frozenset(compress(wanted, ids)))
        return present

    def folders(self, commit: str) -> list[str]:
        """Return every folder in a commit's tree."""
        return self.git.text("ls-tree", "-r", "-d", "-z", "--name-only", commit).split("\0")[:-1]

    def files(self, commit: str) -> list[str]:
        """Return every file in a commit's tree."""
        return self.git.text("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def contents(self, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
        """Return what each of these files holds in a commit."""
        names = "".join(f"{commit}:{path}\n" for path in paths).encode()
        output = io.BytesIO(self.git.run("cat-file", "--batch=%(objectsize)", stdin=names))
        found = {}
        for path in paths:
            size = output.readline().strip()
            if size.isdigit():  # Else git says that it is missing.
                found[path] = output.read(int(size) + 1)[:-1]
        return found

    def added_in(self, path: str) -> str | None:
        """Return the commit that added the file which HEAD has at this path."""
        if not self._is_committed(path):
            return None
        options = ("-1", "--format=%H", "--diff-filter=A", "--no-renames", "--no-show-signature")
        found = self.git.text(
            "-c", "log.follow=false", "log", *options, "--encoding=UTF-8", "--", path
        )
        return found.strip() or None

    def committed_files(self, folder: str) -> list[str]:
        """Return the paths of the files that HEAD has under a folder."""
        if not self._is_committed(folder):
            return []
        output = self.git.text("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", folder)
        return output.split("\0")[:-1]

    def committed_file(self, name: str) -> bytes | None:
        """Return a file as HEAD has it, for a clone without a work tree."""
        if not self._is_committed(name):
            return None
        return self.git.run("cat-file", "blob", f"HEAD:{name}")

    def _is_committed(self, path: str) -> bool:
        return self.git.look_up([f"HEAD:{path}"]) != [None]
