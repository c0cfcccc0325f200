"""The functions that templates call. docs/templates.md lists them."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from relnotes.model import ANY_LANGUAGE, Contributor, Entry, Label, Release, Section, Style
from relnotes.rendering.languages import Voice
from relnotes.rendering.markdown import escape
from relnotes.settings.checks import LINE_VARIABLE

_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,60}(?:\[bot\])?")


class Helpers:
    def __init__(self, release: Release, style: Style, voice: Voice) -> None:
        self._release, self._style, self._voice = release, style, voice
        self._sections = {section.id: section for section in all_sections(release.sections)}

    def context(self) -> dict[str, object]:
        voice = self._voice
        return {
            "release": self._release,
            "layout": self._style.layout,
            "languages": [language.code for language in voice.languages],
            "only_changes": False,
            "bullets": bullets,
            "shown_labels": self.shown_labels,
            "title_of": self.title_of,
            "tagged_title": self.tagged_title,
            "link": link,
            "mention": mention,
            "line": self.line if self._style.line else None,
            "phrase": self.phrase,
            "translated": voice.translated,
            "date": voice.date,
            "_": voice.gettext,
            "gettext": voice.gettext,
            "ngettext": voice.ngettext,
        }

    def shown_labels(self, entry: Entry) -> list[Label]:
        style = self._style
        if style.show_labels == "none":
            return []
        # A flat list has no headings to tell any of them.
        is_extra = style.show_labels == "extra" and style.layout != "flat"
        labels = entry.extra_labels if is_extra else entry.labels
        return [label for label in labels if style.show_guesses or label.origin != "guessed"]

    def title_of(self, entry: Entry) -> str:
        if entry.titles:
            return self._voice.translated({ANY_LANGUAGE: entry.title, **entry.titles})
        return entry.title

    def tagged_title(self, *entries: Entry) -> str:
        """One string, so that the labels and the title are escaped as the one line they make."""
        names = dict.fromkeys(label.name for entry in entries for label in self.shown_labels(entry))
        step = entries[0].step if len(entries) > 1 else None
        title = step.title if step else self.title_of(entries[0])
        return f"{''.join(f'[{name}]' for name in names)} {title}".strip()

    def phrase(self, message: str, **values: object) -> Markup:
        """A message around links or mentions, in one language: English when two are paired."""
        languages = self._voice.languages
        voice = Voice(
            [next((one for one in languages if one.code.startswith("en")), languages[0])], {}
        )
        safe = {key: v if isinstance(v, Markup) else escape(str(v)) for key, v in values.items()}
        return Markup(voice.say(message, **safe))

    def line(self, entry: Entry) -> Markup:
        """The config's `line`, whose own text is Markdown, and whose values are text."""
        section, server = self._sections.get(entry.section), self._release.server
        login = entry.login if entry.login and _LOGIN.fullmatch(entry.login) else None
        values = {
            "TITLE": escape(self.title_of(entry)),
            "LABELS": escape("".join(f"[{label.name}]" for label in self.shown_labels(entry))),
            "CATEGORY": escape(self._voice.translated(section.title)) if section else "",
            "NUMBER": str(entry.pr or entry.reference),
            "REFERENCE": link(entry),
            "URL": entry.url or entry.reference,
            "AUTHOR": login or escape(entry.author),
            "AUTHORS": mention(entry),
            "AUTHOR_URL": f"{server}/{login}" if server and login else "",
        }
        text = self._style.line or ""
        # A git name is no login, and a commit's id no PR's number.
        text = text if login else re.sub(r"@(?=\$AUTHOR\b)", "", text)
        text = text if entry.pr else text.replace("#$NUMBER", "$NUMBER")
        return Markup(LINE_VARIABLE.sub(lambda name: values[name[1]], text).strip())


def bullets(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The entries of each bullet, a series' in the order of its steps."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.step.bullet if entry.step else entry.commits[0], []).append(entry)
    return [sorted(group, key=lambda e: e.step.order if e.step else 0) for group in groups.values()]


def link(item: Entry | Contributor) -> Markup:
    return Markup(f"[{item.reference}]({item.url})" if item.url else item.reference)


def mention(item: Entry | Contributor) -> Markup:
    """`@login`, which GitHub credits. A git name is only text."""
    if item.login and _LOGIN.fullmatch(item.login):
        return Markup(f"@{item.login}")
    return Markup(escape(item.author if isinstance(item, Entry) else item.name))


def all_sections(sections: Sequence[Section]) -> list[Section]:
    return [inner for section in sections for inner in (section, *all_sections(section.sections))]
