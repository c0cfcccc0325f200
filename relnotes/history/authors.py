"""Who wrote a history, as `.mailmap` names them."""

from collections.abc import Iterable

from relnotes.history.repository import Repository
from relnotes.records import Person, co_authors


class AuthorReader:
    def __init__(self, repository: Repository) -> None:
        self._git = repository.git

    def mapped(self, people: Iterable[Person]) -> dict[Person, Person]:
        """Git applies the mailmap to authors, but not to trailers."""
        asked = sorted(set(people))
        lines = [f"{name} <{email}>" for name, email in asked]
        rows = self._git.text("check-mailmap", "--stdin", lines=lines).split("\n") if lines else []
        parts = (row.rpartition("<") for row in rows[: len(asked)])
        return {
            person: Person(name.strip(), email.removesuffix(">"))
            for person, (name, _, email) in zip(asked, parts, strict=True)
        }

    def everyone(self, commit: str) -> set[Person]:
        """The authors and co-authors of a commit and of all its ancestors."""
        layout = "--format=%x00%aN%x01%aE%x01%(trailers:key=Co-authored-by,unfold)%x01"
        output = self._git.text("rev-list", "--encoding=UTF-8", layout, commit, "--")
        rows = {tuple(record.split("\x01")[:3]) for record in output.split("\0")[1:]}
        named = self.mapped(person for *_, trailers in rows for person in co_authors(trailers))
        return {Person(name, email) for name, email, _ in rows} | set(named.values())
