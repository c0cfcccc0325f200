"""Generated histories for the benchmark. The same arguments give the same commits.

In each, the release to measure is `v9.0.0`, and the one before it is the highest other `v` tag.
"""

import random
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

RELEASE = "v9.0.0"
BEFORE_MANY_TAGS = "v8.0.0"
"""The release before it in `many_tags`."""

_REMOTE = "https://github.com/example/app"
_VERBS = ("Fix", "Add", "Speed up", "Refactor", "Remove", "Document", "修复", "支持")
_THINGS = ("parser", "scheduler", "cache", "kernel", "loader", "optimizer", "server", "client")
_LABELS = ("", "", "[bug] ", "[feature][op] ", "[enhancement][system] ", "docs: ")
_ONE_BACKPORT_IN = 50
_ONE_REVERT_IN = 100
_OWN_TAGS = 615
_COMMITS_PER_RELEASE = 40


@dataclass(frozen=True)
class Work:
    """What a pull request changes, and who wrote it."""

    number: int
    title: str
    author: int
    authored: int
    path: str


class Writer:
    """A stream for `git fast-import`. Commits are known by their marks."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._random = random.Random(0)
        self._marks = self._numbers = 0
        self._now = 1_300_000_000

    def new_work(self, count: int) -> Iterator[Work]:
        choice, below = self._random.choice, self._random.randrange
        for _ in range(count):
            self._numbers += 1
            thing = choice(_THINGS)
            title = f"{choice(_LABELS)}{choice(_VERBS)} the {thing} for case {self._numbers}"
            path = f"src/{thing}/part{below(16)}/file{below(16)}.py"
            yield Work(self._numbers, title, below(500), self._now + 1, path)

    def commit(self, parents: list[int], work: Work, message: str, content: str = "") -> int:
        self._marks += 1
        self._now += 60
        person = f"Author {work.author} <author{work.author}@example.com>"
        content = content or f"{work.number}\n"
        lines = [
            f"commit refs/heads/main\nmark :{self._marks}",
            f"author {person} {work.authored} +0000\ncommitter {person} {self._now} +0000",
            f"data {len(message.encode())}\n{message}",
            *(f"{'merge' if n else 'from'} :{parent}" for n, parent in enumerate(parents)),
            f"M 644 inline {work.path}\ndata {len(content)}\n{content}\n",
        ]
        self._stream.write("\n".join(lines).encode())
        return self._marks

    def squash(self, tip: int, work: Work, content: str = "") -> int:
        message = f"{work.title} (#{work.number})\n\n* first try\n\n* answer the review\n"
        return self.commit([tip] if tip else [], work, message, content)

    def squashes(self, tip: int, count: int) -> int:
        """Ordinary PRs, and now and then the revert of one."""
        last = None
        for work in self.new_work(count):
            if last and work.number % _ONE_REVERT_IN == 0:
                work = replace(work, title=f'Revert "{last.title} (#{last.number})"')
            tip = self.squash(tip, work)
            last = work
        return tip

    def tag(self, name: str, commit: int) -> None:
        self._stream.write(f"reset refs/tags/{name}\nfrom :{commit}\n\n".encode())

    def branch(self, name: str, commit: int) -> None:
        self._stream.write(f"reset refs/heads/{name}\nfrom :{commit}\n\n".encode())

    def annotated_tag(self, name: str, commit: int) -> None:
        tagger = f"Releaser <releaser@example.com> {self._now} +0000"
        text = f"tag {name}\nfrom :{commit}\ntagger {tagger}\ndata {len(name)}\n{name}\n"
        self._stream.write(text.encode())


def linear(git: Writer, size: int) -> int:
    """`size` squashed PRs on one line."""
    base = git.squashes(0, 200)
    git.tag("v1.0.0", base)
    return git.squashes(base, size)


def old(git: Writer, size: int) -> int:
    """`size` commits with a tag on every 200th; the last 1,000 are the release."""
    tip = 0
    for number in range((size - 1000) // 200):
        tip = git.squashes(tip, 200)
        git.tag(f"v1.{number // 10}.{number % 10}", tip)
    return git.squashes(tip, 1000)


def merges(git: Writer, size: int) -> int:
    """Each PR is a merge of two commits. Half of the branches were begun before the base."""
    line = [git.squashes(0, 1)]
    for _ in range(size // 2):
        line.append(git.squashes(line[-1], 1))
    git.tag("v1.0.0", line[-1])
    for count, work in enumerate(git.new_work(size)):
        fork = line[count // 2] if count % 2 else line[-1 - count % 20]
        first = git.commit([fork], work, f"Begin case {work.number}", f"{work.number} begun\n")
        second = git.commit([first], work, f"Finish case {work.number}")
        merge = f"Merge pull request #{work.number} from author{work.author}/topic\n\n{work.title}"
        line.append(git.commit([line[-1], second], work, merge))
    return line[-1]


def rewritten(git: Writer, size: int) -> int:
    """The base has `size` PRs. The release has rewritten copies of them, and as many new ones."""
    base = tip = git.squashes(0, 1)
    copies = []
    for work in git.new_work(size):
        base = git.squash(base, work)
        copies.append(work)
    git.tag("v1.0.0", base)
    for work in copies:
        tip = git.squash(tip, work, f"{work.number} rewritten\n")
    return git.squashes(tip, size)


def backported(git: Writer, size: int) -> int:
    """The base is on a stable branch, which took some of the release's PRs and has its own."""
    stable = tip = git.squashes(0, 200)
    for work in git.new_work(size):
        tip = git.squash(tip, work)
        if work.number % _ONE_BACKPORT_IN == 0:
            port, own = git.new_work(2)
            title = f"[Cherry-pick] {work.title} (#{work.number})"
            stable = git.squash(git.squash(stable, replace(port, title=title)), own)
    git.tag("v1.0.1", stable)
    return tip


def many_tags(git: Writer, size: int) -> int:
    """`size` tags: 615 are the project's own, and each of its releases also tags its packages.

    The release is 7 commits on a stable branch. Five are backports, whose originals are looked for.
    """
    earlier_releases = _OWN_TAGS - 1
    tip = 0
    for number in range(earlier_releases):
        tip = git.squashes(tip, _COMMITS_PER_RELEASE)
        version = f"1.{number // 10}.{number % 10}"
        is_last = number == earlier_releases - 1
        git.annotated_tag(BEFORE_MANY_TAGS if is_last else f"v{version}", tip)
        for package in range(number, size - _OWN_TAGS, earlier_releases):
            git.annotated_tag(f"@scope/package-{package // earlier_releases}@{version}", tip)

    stable = tip
    for work in git.new_work(5):
        tip = git.squash(tip, work)
        [port] = git.new_work(1)
        title = f"[Cherry-pick] {work.title} (#{work.number})"
        stable = git.squash(stable, replace(port, title=title))
    git.branch("next", tip)
    return git.squashes(stable, 2)


Shape = Callable[[Writer, int], int]


def generate(folder: Path, shape: Shape, size: int) -> Path:
    """Return the repository of that shape under `folder`, and make it if it is not there."""
    target = folder / f"{shape.__name__}-{size}"
    if target.is_dir():
        return target
    scratch = target.with_suffix(".unfinished")
    git = ["git", "-C", str(scratch)]
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", str(scratch)], check=True)
    subprocess.run([*git, "config", "remote.origin.url", _REMOTE], check=True)
    importing = [*git, "fast-import", "--quiet", "--force"]
    with subprocess.Popen(importing, stdin=subprocess.PIPE) as process:
        assert process.stdin is not None
        writer = Writer(process.stdin)
        tip = shape(writer, size)
        writer.tag(RELEASE, tip)
        writer.branch("main", tip)
    if process.returncode:
        raise SystemExit(f"git fast-import failed in {scratch}")
    subprocess.run([*git, "pack-refs", "--all"], check=True)  # as in a clone
    return scratch.rename(target)
