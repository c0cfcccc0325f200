"""The functions that templates call. docs/templates.md lists them."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from relnotes.model import ANY_LANGUAGE, Contributor, Entry, Label, Release, Style, all_sections
from relnotes.rendering import rst
from relnotes.rendering.formats import MARKDOWN, TextFormat
from relnotes.rendering.languages import Languages
from relnotes.rendering.markdown import escape
from relnotes.settings.schema import LINE_VARIABLE

_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,60}(?:\[bot\])?")


class Helpers:
    def __init__(self, release: Release, style: Style, voice: Languages, form: TextFormat) -> None:
        self._release, self._style, self._voice, self._form = release, style, voice, form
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
            "needs_mark": self.needs_mark,
            "bullet_title": self.bullet_title,
            "language_name": voice.languages[0].name,
            "tagged_title": self.tagged_title,
            "link": self.link,
            "mention": self.mention,
            "name": self.name(),
            "note_of": self.note_of,
            "detail_of": self.detail_of,
            "prose": self.prose,
            "heading": heading,
            "all_sections": all_sections,
            "each_language": lambda: [
                Helpers(self._release, self._style, one, self._form).context()
                for one in voice.split()
            ],
            "line": self.line if self._style.line and self._form is MARKDOWN else None,
            "phrase": self.phrase,
            "translated": voice.translated,
            "date": voice.date,
            "_": voice.gettext,
            "gettext": voice.gettext,
            "ngettext": voice.ngettext,
        }

    def shown_labels(self, *entries: Entry) -> list[Label]:
        style = self._style
        if style.show_labels == "none":
            return []
        # A flat list has no headings to tell any of them.
        is_extra = style.show_labels == "extra" and style.layout != "flat"
        labels = (
            x for entry in entries for x in (entry.extra_labels if is_extra else entry.labels)
        )
        shown = {x.name: x for x in labels if style.show_guesses or x.origin != "guessed"}
        return list(shown.values())

    def needs_mark(self, *entries: Entry) -> bool:
        """Whether a bullet is breaking, and no heading says so."""
        is_flat = self._style.layout == "flat"
        return any(entry.breaking and (is_flat or not entry.is_under_breaking) for entry in entries)

    def title_of(self, entry: Entry) -> str:
        return self._said(entry.title, entry.titles)

    def note_of(self, entry: Entry) -> str:
        return self._said(entry.note or "", entry.notes)

    def detail_of(self, entry: Entry) -> str:
        return self._said(entry.step.detail if entry.step else "", {})

    def _said(self, text: str, written: Mapping[str, str]) -> str:
        """In each language: what a person wrote, else its translation, else the text itself."""
        translations = self._release.translations
        if not written and not translations:
            return text
        translated = {code: done[text] for code, done in translations.items() if text in done}
        return self._voice.translated({ANY_LANGUAGE: text, **translated, **written})

    def name(self) -> str:
        release = self._release
        if release.name:
            return self._voice.translated(release.name)
        return self._voice.gettext("Unreleased") if release.unreleased else release.version

    def prose(self, texts: Mapping[str, str], level: int) -> Markup:
        """People's Markdown, one language after the other, with its top headings at `level`."""
        own = [text for language in self._voice.languages if (text := language.find(texts))]
        chosen = dict.fromkeys(own or [self._voice.languages[0].pick(texts)]) if texts else ()
        return Markup("\n\n".join(self._form.prose(text, level) for text in chosen))

    def link(self, item: Entry | Contributor) -> Markup:
        return Markup(self._form.link(item.reference, item.url) if item.url else item.reference)

    def mention(self, item: Entry | Contributor) -> Markup:
        """`@login`, which GitHub credits. A git name is only text."""
        if item.login and _LOGIN.fullmatch(item.login):
            return Markup(
                f"@{item.login}" if self._form is MARKDOWN else self._form.escape(f"@{item.login}")
            )
        return Markup(self._form.escape(item.author if isinstance(item, Entry) else item.name))

    def bullet_title(self, *entries: Entry) -> str:
        step = entries[0].step
        if step and (len(entries) > 1 or step.titles):
            return self._said(step.title, step.titles)
        return self.title_of(entries[0])

    def tagged_title(self, *entries: Entry) -> str:
        """One string, so that the labels and the title are escaped as the one line they make."""
        brackets = "".join(f"[{label.name}]" for label in self.shown_labels(*entries))
        return f"{brackets} {self.bullet_title(*entries)}".strip()

    def phrase(self, message: str, **values: object) -> Markup:
        """A message around links or mentions, in one language: English when two are paired."""
        languages = self._voice.languages
        voice = Languages(
            [next((one for one in languages if one.code.startswith("en")), languages[0])], {}
        )
        safe = {
            key: v if isinstance(v, Markup) else self._form.escape(str(v))
            for key, v in values.items()
        }
        return Markup(voice.format(message, **safe))

    def line(self, entry: Entry) -> Markup:
        """The config's `line`, whose own text is Markdown, and whose values are text."""
        section, server = self._sections.get(entry.section), self._release.server
        login = entry.login if entry.login and _LOGIN.fullmatch(entry.login) else None
        values = {
            "TITLE": escape(self.title_of(entry)),
            "LABELS": escape("".join(f"[{label.name}]" for label in self.shown_labels(entry))),
            "CATEGORY": escape(self._voice.translated(section.title)) if section else "",
            "NUMBER": str(entry.pr or entry.reference),
            "REFERENCE": self.link(entry),
            "URL": entry.url or entry.reference,
            "AUTHOR": login or escape(entry.author),
            "AUTHORS": self.mention(entry),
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


def heading(title: Markup, level: int) -> Markup:
    """An underlined heading, from text that is escaped already."""
    return Markup(rst.heading(title, level))
