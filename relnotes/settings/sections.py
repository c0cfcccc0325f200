"""Completing a config's sections from the ones that it inherits."""

from collections.abc import Sequence

from relnotes.errors import closest
from relnotes.model import ANY_LANGUAGE
from relnotes.settings.decoding import Fields
from relnotes.settings.schema import CATCH_ALL
from relnotes.text import fold

OTHER = "other"
# In a list of sections: every inherited section that the list does not name.
_THE_REST = "..."


def inherit_sections(own: Sequence[Fields], inherited: Sequence[Fields]) -> tuple[Fields, ...]:
    """The config's list, where an inherited id brings that section's other keys along.

    The sections for breaking changes and for the rest stay, unless the list has its own.
    """
    sections = _complete_all(own, inherited)
    taken = {fold(section["id"]) for section in sections}
    spare = [section for section in inherited if fold(section["id"]) not in taken]
    if not any(section.get("breaking") for section in sections):
        sections[:0] = [section for section in spare if section.get("breaking")]
    if not any(CATCH_ALL in section["labels"] for section in sections):
        sections += [section for section in spare if CATCH_ALL in section["labels"]]
    return tuple(sections)


def _complete_all(own: Sequence[Fields], inherited: Sequence[Fields]) -> list[Fields]:
    named: dict[str, Fields] = {}
    for section in own:
        first = named.setdefault(fold(_id(section)), section)
        if first is not section:
            raise section.error(
                f"the section '{_id(section)}' is already at {first.where}; give each its own id"
            )
    sections = []
    for section in own:
        if _id(section) == _THE_REST:
            sections += [
                s for s in inherited if fold(s["id"]) not in named and not s.get("breaking")
            ]
        else:
            sections.append(_complete(section, inherited))
    return sections


def _id(section: Fields) -> str:
    if "id" in section:
        return str(section["id"])
    if section.get("labels"):
        return OTHER if CATCH_ALL in section["labels"] else str(section["labels"][0])
    if section.get("breaking"):
        return "breaking"
    if ("sections" in section or "when" in section) and "title" in section:
        return str(section["title"].get("en") or next(iter(section["title"].values())))
    raise section.error("nothing selects this section; give it 'labels', 'when' or an 'id'")


def _complete(section: Fields, inherited: Sequence[Fields]) -> Fields:
    name = _id(section)
    parent = next((other for other in inherited if fold(other["id"]) == fold(name)), Fields())
    merged = Fields(section.where)
    merged.update(parent | section, id=parent.get("id", name))
    if "title" not in merged:
        likely = closest(name, [other["id"] for other in inherited])
        hint = f"did you mean '{likely}'? If not, add" if likely else "add"
        raise section.error(f"the section '{name}' has no title; {hint} 'title: ...'")
    if "title" in section and ANY_LANGUAGE not in section["title"]:
        merged["title"] = parent.get("title", {}) | section["title"]
    if "sections" in section:
        merged["sections"] = tuple(_complete_all(section["sections"], inherited))
    if "when" in section and "labels" not in section:
        merged["labels"] = ()
    elif "labels" not in merged:
        merged["labels"] = (name,) if "id" in section and not merged.get("breaking") else ()
    return merged
