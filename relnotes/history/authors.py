"""Who wrote a history, as `.mailmap` names them."""

from collections.abc import Iterable

from relnotes.conventions.trailers import co_authors
from relnotes.history.repository import Repository
from relnotes.records import Person

_CO_AUTHORS = "%(trailers:key=Co-authored-by,unfold)"


class AuthorReader:
    """Reads authors and co-authors, under the names that the mailmap gives them."""

    def __init__(self, repository: Repository) -> None:
        self._git = repository.git

    def mapped(self, people: Iterable[Person]) -> dict[Person, Person]:
        """Apply the mailmap, which git does by itself for authors but not for trailers."""
        asked = sorted(set(people))
        if not asked:
            return {}
        lines = [f"{person.name} <{person.email}>" for person in asked]
        rows = self._git.text("check-mailmap", "--stdin", lines=lines).split("\n")
        mapped = {}
        for person, row in zip(asked, rows[: len(asked)], strict=True):
            name, _, email = row.rpartition("<")
            mapped[person] = Person(name.strip(), email.removesuffix(">"))
        return mapped

    def everyone(self, commit: str) -> set[Person]:
        """Return the authors and co-authors of a commit and of all its ancestors."""
        layout = f"--format=%x00%aN%x01%aE%x01{_CO_AUTHORS}%x01"
        output = self._git.text("rev-list", "--encoding=UTF-8", layout, commit, "--")
        if _CO_AUTHORS in output:  # git prints a placeholder that it does not know as it is.
            self._git.refuse_if_too_old()
        rows = {tuple(record.split("\x01")[:3]) for record in output.split("\0")[1:]}
        authors = set()
        in_trailers = []
        for name, email, trailers in rows:
            authors.add(Person(name, email))
            in_trailers += co_authors(trailers)
        return authors | set(self.mapped(in_trailers).values())
