"""Who made a release: authors and co-authors, each once."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from relnotes.changes.access import Links
from relnotes.entries.conditions import plain_name
from relnotes.entries.describe import PendingEntry
from relnotes.model import Contributor
from relnotes.records import Person, co_authors
from relnotes.text import one_line

_NOREPLY = re.compile(r"(?:\d+\+)?([\w.\[\]-]+)@users\.noreply\.[\w.]+", re.IGNORECASE)


@dataclass(eq=False, repr=False)
class _Person:
    name: str
    first: PendingEntry
    login: str | None = None
    keys: set[str] = field(default_factory=set)
    authored: list[PendingEntry] = field(default_factory=list)

    def is_among(self, bots: Sequence[str]) -> bool:
        patterns = (re.escape(bot).replace(r"\*", ".*") for bot in bots)
        is_bot = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE).fullmatch
        return any(is_bot(name) or is_bot(plain_name(name)) for name in (self.name, *self.keys))


class Author(NamedTuple):
    name: str
    login: str | None
    is_bot: bool
    keys: frozenset[str]
    """Each login, name and address that they go by."""


def named_in_trailers(items: Iterable[PendingEntry]) -> Iterator[Person]:
    return (p for item in items for commit in item.change.commits for p in co_authors(commit.body))


def find_contributors(
    items: Sequence[PendingEntry],
    mailmap: Mapping[Person, Person],
    earlier: Iterable[Person],
    bots: Sequence[str],
    links: Links,
) -> tuple[Contributor, ...]:
    """By name. `earlier` has everyone in the history of the base."""
    everyone = _identify(items, mailmap)
    known = {key for person in earlier for key in _keys(person, None)}
    contributors = (
        Contributor(
            name=one_line(someone.name),
            login=someone.login,
            is_bot=someone.is_among(bots),
            is_first_time=known.isdisjoint(someone.keys),
            reference=(change := someone.first.change).reference(links.pr_prefix),
            url=links.pull_url(change.pr) if change.pr else links.commit_url(change.head.id),
        )
        for someone in everyone
    )
    return tuple(sorted(contributors, key=lambda person: (person.login or person.name).casefold()))


def find_authors(
    items: Sequence[PendingEntry], mailmap: Mapping[Person, Person], bots: Sequence[str]
) -> dict[str, Author]:
    """The main author of each change, by the commit that landed it."""
    authors: dict[str, Author] = {}
    for one in _identify(items, mailmap):
        author = Author(one_line(one.name), one.login, one.is_among(bots), frozenset(one.keys))
        authors |= {item.change.head.id: author for item in one.authored}
    return authors


def known_logins(people: Iterable[Person]) -> dict[str, str]:
    """The login of each name that has committed from just one no-reply address."""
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
        for rank, (person, told) in enumerate(_people(item, mailmap)):
            login, keys = told or _login_in(person.email), _keys(person, told)
            same = [
                other
                for other in dict.fromkeys(by_key[key] for key in keys if key in by_key)
                if not (login and other.login and plain_name(login) != plain_name(other.login))
            ]
            someone = same[0] if same else _Person(person.name, item)
            for other in same[1:]:
                if not (someone.login and other.login):
                    login, keys = login or other.login, [*keys, *other.keys]
                    someone.authored += other.authored
                    everyone.pop(other, None)
            someone.authored += [item] if rank == 0 else []
            someone.login = someone.login or login
            someone.keys.update(keys)
            by_key |= dict.fromkeys(keys, someone)
            everyone[someone] = None
    return list(everyone)


def _people(
    item: PendingEntry, mailmap: Mapping[Person, Person]
) -> Iterator[tuple[Person, str | None]]:
    yield item.person, item.login
    for commit in item.change.work:
        # Whoever only carried a change to another branch did not write it.
        if commit is not item.change.first_work:
            yield Person(commit.author, commit.email), None
    yield from ((mailmap[person], None) for person in named_in_trailers([item]))


def _keys(person: Person, login: str | None) -> list[str]:
    login = login or _login_in(person.email)
    names = (login, person.email, person.name)
    return [plain_name(name) for name in names if name]


def _login_in(email: str) -> str | None:
    match = _NOREPLY.fullmatch(email)
    return match[1] if match else None
