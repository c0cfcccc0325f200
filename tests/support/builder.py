"""Builds real git repositories quickly, through one `git fast-import`."""

import os
import subprocess
from dataclasses import dataclass, field

import relnotes

START = 1_700_000_000  # 2023-11-14 22:13:20 UTC
HOUR = 3600
REMOTE = "https://github.com/acme/widget"


def git(folder, *args, **options):
    done = subprocess.run(
        ["git", "-C", str(folder), *map(str, args)], capture_output=True, check=False, **options
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


@dataclass
class Made:
    message: str | bytes
    author: str
    authored: int
    parents: list[str]
    files: dict[str, str | None]
    tree: dict[str, str] = field(default_factory=dict)


class History:
    """Each commit is an hour after the last and, unless told otherwise, adds a file of its own."""

    def __init__(self, folder, remote=REMOTE, init=()):
        self._folder = folder
        self._importer = None
        self._clock = START
        self.made = {}
        self.refs = {}
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "-q", "-b", "main", "--template=", *init)
        if remote:
            git(folder, "remote", "add", "origin", remote)

    @property
    def path(self):
        self.close()
        return self._folder

    def close(self):
        if self._importer:
            self._importer.communicate()
            assert self._importer.returncode == 0
            self._importer = None

    def git(self, *args):
        return git(self.path, *args)

    def write(self, name, content):
        """A file in the work tree, not committed."""
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def notes(self, span=None, **options):
        return relnotes.generate(span, repo_dir=self.path, **{"offline": True, **options})

    def online(self, span=None, **options):
        assert os.environ["GITHUB_API_URL"].split("//")[1].startswith(("127.0.0.1", "localhost"))
        return relnotes.generate(span, repo_dir=self.path, **options)

    def id(self, name):
        return self.refs.get(name, name)

    def commit(self, message, files=None, on="main", merging=(), **details):
        """`details`: author, email, authored, committed, zone, encoding."""
        self._clock += HOUR
        if files is None:
            files = [f"src/file{len(self.made)}.c"]
        if not isinstance(files, dict):
            files = {name: f"{name} {len(self.made)}\n" for name in files}
        parents = [self.id(name) for name in (on, *merging) if self.id(name) in self.made]
        committed = details.get("committed", self._clock)
        author, authored = details.get("author", "Dev One"), details.get("authored", committed)
        tree = {**(self.made[parents[0]].tree if parents else {}), **files}
        made = Made(message, author, authored, parents, files)
        made.tree = {name: text for name, text in tree.items() if text is not None}
        email = details.get("email") or f"{author.replace(' ', '.').lower()}@example.invalid"
        person = f"{author} <{email}>"
        zone = details.get("zone", "+0000")
        self._send(f"reset refs/heads/{on}\ncommit refs/heads/{on}\nmark :1\n")
        self._send(f"author {person} {authored} {zone}\ncommitter {person} {committed} {zone}\n")
        if "encoding" in details:
            self._send(f"encoding {details['encoding']}\n")
        self._data(message)
        for position, parent in enumerate(parents):
            self._send(f"{'merge' if position else 'from'} {self._name(parent)}\n")
        for name, text in files.items():
            self._send(f"D {name}\n" if text is None else f"M 644 inline {name}\n")
            if text is not None:
                self._data(text)
        self._send("\nget-mark :1\n")
        self._importer.stdin.flush()
        commit = self._importer.stdout.readline().decode().strip()
        self._marks[commit] = len(self._marks) + 2
        self._send(f"alias\nmark :{self._marks[commit]}\nto :1\n\n")
        self.made[commit], self.refs[on] = made, commit
        return commit

    def commits(self, *messages, on="main"):
        return [self.commit(message, on=on) for message in messages]

    def branch(self, name, at="main"):
        self.refs[name] = self.id(at)
        self._send(f"reset refs/heads/{name}\nfrom {self._name(self.id(at))}\n\n")

    def tag(self, name, at="main", message=None, zone="+0000"):
        """Annotated if it has a message."""
        target = self._name(self.id(at))
        self.refs.setdefault(name, self.id(at))
        if message is None:
            self._send(f"reset refs/tags/{name}\nfrom {target}\n\n")
            return
        self._clock += HOUR
        self._send(f"tag {name}\nfrom {target}\n")
        self._send(f"tagger Dev One <dev@example.invalid> {self._clock} {zone}\n")
        self._data(message)

    def release(self, name, *messages, on="main"):
        commits = self.commits(*(messages or [f"Work for {name}"]), on=on)
        self.tag(name, on)
        return commits

    def merge(self, source, message=None, into="main", **details):
        ours, theirs = self.made[self.id(into)].tree, self.made[self.id(source)].tree
        files = {name: text for name, text in theirs.items() if ours.get(name) != text}
        return self.commit(message or f"Merge branch '{source}'", files, into, [source], **details)

    def pull(self, number, title, *messages, into="main", source="someone/topic"):
        """A PR that lands with a merge commit."""
        self.branch(f"topic-{number}", into)
        for message in messages or [title]:
            self.commit(message, on=f"topic-{number}", author="Dev Two")
        subject = f"Merge pull request #{number} from {source}"
        return self.merge(f"topic-{number}", f"{subject}\n\n{title}", into)

    def pick(self, commit, on, message=None, files=None):
        """A cherry-pick. With a message of its own it is a squashed backport, by someone else."""
        made = self.made[commit]
        files = made.files if files is None else files
        if message:
            return self.commit(message, files, on, author="Back Porter")
        return self.commit(made.message, files, on, author=made.author, authored=made.authored)

    def revert(self, commit, message=None, on="main", number=None):
        made = self.made[commit]
        before = self.made[made.parents[0]].tree if made.parents else {}
        subject = f'Revert "{made.message.splitlines()[0]}"' + (f" (#{number})" if number else "")
        message = message or f"{subject}\n\nThis reverts commit {commit}."
        return self.commit(message, {name: before.get(name) for name in made.files}, on)

    def rewrite(self, tip, onto):
        """A copy of all history up to `tip`, as a filter leaves it: new ids, the same dates."""
        copies = {}
        for commit in reversed(self.git("rev-list", "--topo-order", self.id(tip)).split()):
            made = self.made[commit]
            parents = [copies[parent] for parent in made.parents]
            self.refs[onto] = parents[0] if parents else None
            message = f"{made.message}\n\nFormer-commit-id: {commit}"
            dates = {"authored": made.authored, "committed": made.authored}
            copies[commit] = self.commit(
                message, made.files, onto, parents[1:], author=made.author, **dates
            )
        return copies

    def _name(self, commit):
        self._send("")
        return f":{self._marks[commit]}" if commit in self._marks else commit

    def _data(self, content):
        content = content if isinstance(content, bytes) else content.encode()
        self._send(f"data {len(content)}\n".encode() + content + b"\n")

    def _send(self, text):
        if self._importer is None:
            command = ["git", "-C", self._folder, "fast-import", "--quiet", "--force"]
            pipe = subprocess.PIPE
            self._importer, self._marks = subprocess.Popen(command, stdin=pipe, stdout=pipe), {}
        self._importer.stdin.write(text if isinstance(text, bytes) else text.encode())
