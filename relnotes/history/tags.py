"""A repository's tags. Git reads a tag's object only when that tag is asked for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from relnotes.history.dates import commit_dates, parse_date
from relnotes.history.git import Git
from relnotes.records import Tag
from relnotes.regex import Regex
from relnotes.versions import Version, names_with_prefix, parse_counted, parse_version

_LIST_NAMES = ("rev-parse", "--symbolic", "--tags")
_FIELDS = (
    "%(refname:strip=2)",
    "%(objecttype)",
    "%(objectname)",
    "%(creatordate:raw)",
    "%(*objecttype)",
    "%(*objectname)",
    "%(*committerdate:raw)",
    "%(if:equals=tag)%(objecttype)%(then)%(contents)%(end)",
)
_FORMAT = "--format=" + "".join(f"{field}%00" for field in _FIELDS)
_TAGS_AT_ONCE = 400  # Their names must fit on a command line.


class Tags(Mapping[str, Tag]):
    """The tags that lead to a commit, by name.

    Iterating reads every tag, which is slow where each package of a monorepo has its own.
    A lookup, `with_prefix` and `on` read only those that they need.
    """

    def __init__(self, git: Git) -> None:
        self._git = git
        self._listing: Callable[[], bytes] | None = None
        self._read: dict[str, Tag | None] = {}
        self._by_prefix: dict[str, list[Tag]] = {}
        self.not_releases: Sequence[Regex] = ()
        """The config's patterns. They are set once it is read, which needs the repository."""

    def __getitem__(self, name: str) -> Tag:
        found = self.named([name])
        if not found:
            raise KeyError(name)
        return found[0]

    def __iter__(self) -> Iterator[str]:
        return (tag.name for tag in self._all)

    def __len__(self) -> int:
        return len(self._all)

    def start_listing(self) -> None:
        """Let git list the names while the caller does something else."""
        self._listing = self._git.start(*_LIST_NAMES)

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of all tags, including any that lead to no commit."""
        wait = self._listing or self._git.start(*_LIST_NAMES)
        return frozenset(wait().decode(errors="replace").split("\n")[:-1])

    def named(self, names: Iterable[str]) -> list[Tag]:
        """Return the tags that have these names."""
        existing = [name for name in names if name in self.names]
        unread = [name for name in existing if name not in self._read]
        if unread:
            self._load(unread)
        return [tag for name in existing if (tag := self._read[name])]

    def with_prefix(self, tag_prefix: str) -> list[Tag]:
        """Return the tags that are versions with this prefix."""
        if tag_prefix not in self._by_prefix:
            names = sorted(names_with_prefix(self.names, tag_prefix))
            self._by_prefix[tag_prefix] = self.named(names)
        return self._by_prefix[tag_prefix] or self.runs.get(tag_prefix, [])

    def version_of(self, name: str) -> Version | None:
        """Return the version that a name has here. It need not be a tag yet."""
        if version := parse_version(name):
            return version
        counted = parse_counted(name)
        return counted if counted and counted.tag_prefix in self.runs else None

    def is_no_release(self, name: str) -> bool:
        """Return whether the config says so of a tag, as of one that marks where work began."""
        return any(pattern.search(name) for pattern in self.not_releases)

    @cached_property
    def runs(self) -> dict[str, list[Tag]]:
        """By prefix, the tags like `r8`, `r9`, `r10`, in a repository where none is a version."""
        if any(map(parse_version, self.names)):
            return {}
        numbered = defaultdict(list)
        for name in self.names:
            counted = parse_counted(name)
            if counted and not self.is_no_release(name):
                numbered[counted.tag_prefix].append((counted.written, name))
        runs = {}
        for prefix, names in sorted(numbered.items()):
            tags = self.named(name for _, name in sorted(names))
            rising = sum(low.committed <= high.committed for low, high in pairwise(tags))
            if rising > (len(tags) - 1) / 2 > 0:
                runs[prefix] = tags
        return runs

    def on(self, commits: Collection[str]) -> list[Tag]:
        """Return the tags that are on these commits."""
        return self.named(name for name, target in self.targets.items() if target in commits)

    def names_on(self, commit: str) -> list[str]:
        """Return the names of the tags on a commit, without reading the tags."""
        return self._names_by_target.get(commit, [])

    @cached_property
    def _names_by_target(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name, target in self.targets.items():
            names.setdefault(target, []).append(name)
        return names

    @cached_property
    def targets(self) -> dict[str, str]:
        """The object that each tag leads to. Git keeps that beside the names of packed tags."""
        output = self._git.text("show-ref", "--tags", "--dereference", or_none=True)
        targets = {}
        for line in output.split("\n")[:-1]:
            # An annotated tag's line is followed by one for `NAME^{}`, which replaces it.
            target, _, name = line.partition(" refs/tags/")
            targets[name.removesuffix("^{}")] = target
        return targets

    @cached_property
    def _all(self) -> list[Tag]:
        return self.named(sorted(self.names))

    def _load(self, names: list[str]) -> None:
        is_most = len(self.names) <= max(_TAGS_AT_ONCE, 2 * len(names))
        # A name outside ASCII may not come through the command line unchanged.
        if is_most or not all(name.isascii() for name in names):
            self._read = dict.fromkeys(self.names) | self._describe(["refs/tags"])
            return
        for start in range(0, len(names), _TAGS_AT_ONCE):
            batch = names[start : start + _TAGS_AT_ONCE]
            found = self._describe([f"refs/tags/{name}" for name in batch])
            self._read |= dict.fromkeys(batch) | found

    def _describe(self, refs: list[str]) -> dict[str, Tag]:
        """Read the tags at or under these refs."""
        fields = self._git.text("for-each-ref", _FORMAT, *refs).split("\0")
        width = len(_FIELDS)
        tags = {}
        nested = []
        for start in range(0, len(fields) - width, width):
            row = fields[start : start + width]
            name, kind, target, date, inner_kind, inner, committed, message = row
            name = name.removeprefix("\n")
            if kind == "commit":
                tags[name] = Tag(name, target, parse_date(date), parse_date(date))
            elif inner_kind == "commit":
                tagged = parse_date(date or committed)
                tags[name] = Tag(name, inner, tagged, parse_date(committed), message)
            elif inner_kind == "tag":
                nested.append((name, target, date, message))

        # Before git 2.45, `*` peels only one level of a tag of a tag.
        commits = self._git.look_up([f"{target}^{{commit}}" for _, target, _, _ in nested])
        dates = commit_dates(self._git, filter(None, commits))
        for (name, _, date, message), commit in zip(nested, commits, strict=True):
            if commit:
                tags[name] = Tag(name, commit, parse_date(date), dates[commit], message)
        return tags
