"""Who made a release: authors and co-authors, each once."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from relnotes.changes.access import Links
from relnotes.conventions.trailers import co_authors
from relnotes.entries.conditions import plain_name
from relnotes.entries.describe import PendingEntry
from relnotes.model import Contributor
from relnotes.records import Change, Person
from relnotes.text import one_line

_NOREPLY = re.compile(r"(?:\d+\+)?([\w.\[\]-]+)@users\.noreply\.[\w.]+", re.IGNORECASE)


@dataclass(eq=False, repr=False)
class _Person:
    """One person, whose names and changes grow while `_identify` reads the release."""

    name: str
    first: PendingEntry
    login: str | None = None
    keys: set[str] = field(default_factory=set)
    authored: list[PendingEntry] = field(default_factory=list)

    def is_among(self, bots: Sequence[str]) -> bool:
        patterns = (re.escape(bot).replace(r"\*", ".*") for bot in bots)
        is_bot = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE).fullmatch
        return any(is_bot(name) or is_bot(plain_name(name)) for name in (self.name, *self.keys))


@dataclass(frozen=True)
class Author:
    name: str
    login: str | None
    is_bot: bool
    keys: frozenset[str]
    """Each login, name and address that they go by."""


def named_in_trailers(changes: Iterable[Change]) -> Iterator[Person]:
    """Yield the co-authors that the changes' commits name."""
    for change in changes:
        for commit in change.commits:
            yield from co_authors(commit.body)


def find_contributors(
    items: Sequence[PendingEntry],
    mailmap: Mapping[Person, Person],
    earlier: Iterable[Person],
    bots: Sequence[str],
    links: Links,
) -> tuple[Contributor, ...]:
    """Return the authors and co-authors, sorted. `earlier` has everyone in the base's history."""
    known = {key for person in earlier for key in _keys(person, None)}
    contributors = []
    for person in _identify(items, mailmap):
        first = person.first.change
        contributor = Contributor(
            name=one_line(person.name),
            login=person.login,
            is_bot=person.is_among(bots),
            is_first_time=known.isdisjoint(person.keys),
            reference=first.reference(links.pr_prefix),
            url=links.pull_url(first.pr) if first.pr else links.commit_url(first.head.id),
        )
        contributors.append(contributor)
    return tuple(sorted(contributors, key=lambda person: (person.login or person.name).casefold()))


def find_authors(
    items: Sequence[PendingEntry], mailmap: Mapping[Person, Person], bots: Sequence[str]
) -> dict[str, Author]:
    """Return the main author of each change, by the commit that landed it."""
    authors: dict[str, Author] = {}
    for person in _identify(items, mailmap):
        author = Author(
            one_line(person.name), person.login, person.is_among(bots), frozenset(person.keys)
        )
        authors |= {item.change.head.id: author for item in person.authored}
    return authors


def known_logins(people: Iterable[Person]) -> dict[str, str]:
    """Return the login of each name that has committed from just one no-reply address."""
    logins: dict[str, set[str]] = {}
    for person in people:
        if login := _login_in(person.email):
            logins.setdefault(plain_name(person.name), set()).add(login)
    return {name: found.pop() for name, found in logins.items() if len(found) == 1}


def _identify(items: Sequence[PendingEntry], mailmap: Mapping[Person, Person]) -> list[_Person]:
    """Those who share a login, an address or a name are one, unless their logins differ."""
    by_key: dict[str, _Person] = {}
    everyone: dict[_Person, None] = {}
    for item in reversed(items):
        for rank, (signature, forge_login) in enumerate(_people(item, mailmap)):
            login = forge_login or _login_in(signature.email)
            keys = _keys(signature, forge_login)
            sharing_a_key = dict.fromkeys(by_key[key] for key in keys if key in by_key)
            same = [other for other in sharing_a_key if not _logins_differ(login, other.login)]
            person = same[0] if same else _Person(signature.name, item)
            for other in same[1:]:
                if person.login and other.login:
                    continue
                login = login or other.login
                keys += other.keys
                person.authored += other.authored
                everyone.pop(other, None)
            if rank == 0:
                person.authored.append(item)
            person.login = person.login or login
            person.keys.update(keys)
            by_key |= dict.fromkeys(keys, person)
            everyone[person] = None
    return list(everyone)


def _logins_differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and plain_name(one) != plain_name(other))


def _people(
    item: PendingEntry, mailmap: Mapping[Person, Person]
) -> Iterator[tuple[Person, str | None]]:
    """Yield everyone who worked on a change, with any login: the main author first."""
    yield item.person, item.login
    for commit in item.change.work:
        # Whoever only carried a change to another branch did not write it.
        if commit is not item.change.first_work:
            yield Person(commit.author, commit.email), None
    yield from ((mailmap[person], None) for person in named_in_trailers([item.change]))


def _keys(person: Person, login: str | None) -> list[str]:
    login = login or _login_in(person.email)
    names = (login, person.email, person.name)
    return [plain_name(name) for name in names if name]


def _login_in(email: str) -> str | None:
    match = _NOREPLY.fullmatch(email)
    return match[1] if match else None
