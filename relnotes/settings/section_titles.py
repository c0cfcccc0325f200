"""`section_titles`: new titles for sections, which keep all else and their order."""

from collections.abc import Iterator, Mapping, Sequence

from relnotes.errors import suggest
from relnotes.messages import Message
from relnotes.model import ANY_LANGUAGE
from relnotes.text import normalize
from relnotes.yamlfile.decode import Fields

_Titles = Mapping[str, Mapping[str, str]]


def retitled(sections: Sequence[Fields], config: Fields) -> tuple[Fields, ...]:
    """Return the sections with the config's titles. An id that none has is an error."""
    known = list(_names(sections, prefix=""))
    for name in config["section_titles"]:
        if normalize(name) not in map(normalize, known):
            message = Message(
                "section_titles: there is no section '{name}'", hint=suggest(name, known), name=name
            )
            raise config.error(message, "section_titles")
    titles = {normalize(name): title for name, title in config["section_titles"].items()}
    return tuple(_retitled(section, titles, prefix="") for section in sections)


def _names(sections: Sequence[Fields], prefix: str) -> Iterator[str]:
    for section in sections:
        yield section["id"]
        yield prefix + section["id"]
        yield from _names(section.get("sections", ()), f"{prefix}{section['id']}/")


def _retitled(section: Fields, titles: _Titles, prefix: str) -> Fields:
    copy = Fields(section.where)  # A preset's fields are shared.
    copy.update(section)
    path = prefix + section["id"]
    for name in (section["id"], path):
        title = titles.get(normalize(name), {})
        copy["title"] = title if ANY_LANGUAGE in title else {**copy["title"], **title}
    if "sections" in section:
        inner = section["sections"]
        copy["sections"] = tuple(_retitled(one, titles, f"{path}/") for one in inner)
    return copy
