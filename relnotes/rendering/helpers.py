"""The functions that templates call. docs/templates.md lists them."""

import re
from collections.abc import Callable, Iterable, Mapping

from markupsafe import Markup

from relnotes.model import (
    ANY_LANGUAGE,
    Bullet,
    Contributor,
    Entry,
    Label,
    Release,
    Section,
    Style,
    all_sections,
    group_bullets,
)
from relnotes.rendering import rst
from relnotes.rendering.formats import MARKDOWN, TextFormat
from relnotes.rendering.languages import Languages
from relnotes.rendering.passages import paired_markdown, translated_passages
from relnotes.rendering.written import has_several_outlines, in_languages, render_passages
from relnotes.settings.schema import LINE_VARIABLE
from relnotes.text import without_ci_commands

_LOGIN = re.compile(r"[A-Za-z0-9][\w-]{0,60}(?:\[bot\])?")
_LINK_TO_AUTHOR = re.compile(r"\[([^\[\]]*)\]\([^()]*\$AUTHOR[^()]*\)")


class Helpers:
    """The variables and functions of one document, in its languages and its format."""

    def __init__(
        self,
        release: Release,
        style: Style,
        languages: Languages,
        text_format: TextFormat,
        escape: Callable[[str], str] | None = None,
    ) -> None:
        self._whole_release = release
        self._release = in_languages(release, languages.languages)
        self._style = style
        self._languages = languages
        self._format = text_format
        self._escape = escape or text_format.escape
        self._sections = {section.id: section for section in all_sections(release.sections)}

    def context(self) -> dict[str, object]:
        """Return all that a template can name."""
        languages = self._languages
        return {
            "release": self._release,
            "layout": self._style.layout,
            "languages": [language.code for language in languages.languages],
            "only_changes": False,
            "bullets": bullets,
            "group_bullets": group_bullets,
            "shown_labels": self.shown_labels,
            "title_of": self.title_of,
            "needs_mark": self.needs_mark,
            "bullet_title": self.bullet_title,
            "language_name": languages.languages[0].name,
            "tagged_title": self.tagged_title,
            "link": self.link,
            "mention": self.mention,
            "name": self.name(),
            "note_of": self.note_of,
            "detail_of": self.detail_of,
            "prose": self.prose,
            "written_text": self.written_text,
            "section_title": self.section_title,
            "has_several_outlines": has_several_outlines(self._whole_release, languages.languages),
            "heading": heading,
            "all_sections": all_sections,
            "each_language": self.each_language,
            "line": self.line if self._style.line and self._format is MARKDOWN else None,
            "phrase": self.phrase,
            "translated": languages.translated,
            "date": languages.date,
            "_": languages.gettext,
            "gettext": languages.gettext,
            "ngettext": languages.ngettext,
        }

    def each_language(self) -> list[dict[str, object]]:
        """Return the context once for each language."""
        return [
            Helpers(
                self._whole_release, self._style, language, self._format, self._escape
            ).context()
            for language in self._languages.split()
        ]

    def shown_labels(self, *entries: Entry) -> list[Label]:
        """Return the entries' labels that the style shows, each once."""
        style = self._style
        if style.show_labels == "none":
            return []
        # A flat list has no headings to imply any of them.
        only_extra = style.show_labels == "extra" and style.layout != "flat"
        shown = {}
        for entry in entries:
            for label in entry.extra_labels if only_extra else entry.labels:
                if style.show_guesses or label.origin != "guessed":
                    shown[label.name] = label
        return list(shown.values())

    def needs_mark(self, *entries: Entry) -> bool:
        """Return whether a bullet is breaking, and no heading shows that."""
        is_flat = self._style.layout == "flat"
        return any(entry.breaking and (is_flat or not entry.is_under_breaking) for entry in entries)

    def title_of(self, entry: Entry | Bullet) -> str:
        """Return the title in this document's languages."""
        return self._localized(entry.title, entry.titles)

    def note_of(self, entry: Entry) -> str:
        """Return the upgrade note in this document's languages."""
        return self._localized(entry.note or "", entry.notes)

    def detail_of(self, entry: Entry) -> str:
        """Return what follows the step's number in the title, in this document's languages."""
        return self._localized(entry.step.detail if entry.step else "", {})

    def bullet_title(self, *entries: Entry) -> str:
        """Return the title of the bullet that holds these entries."""
        bullet = Bullet(entries)
        return self._localized(bullet.title, bullet.titles)

    def tagged_title(self, *entries: Entry) -> str:
        """Return the labels and the title as one string, so that they are escaped as one line."""
        return f"{self._bracketed_labels(*entries)} {self.bullet_title(*entries)}".strip()

    def name(self) -> str:
        """Return the release's name in this document's languages."""
        release = self._release
        if release.name:
            return self._languages.translated(release.name)
        if release.unreleased:
            return self._languages.gettext("Unreleased")
        return release.version

    def prose(self, texts: Mapping[str, str], level: int) -> Markup:
        """Convert people's Markdown, language by language, with its top headings at `level`."""
        if not texts:
            return Markup()
        languages = self._languages.languages
        passages = translated_passages(self._release, texts, languages)
        if passages:
            return Markup(render_passages(passages, level, self._release, languages, self._format))
        found = [language.find(texts) for language in languages]
        chosen = [text for text in dict.fromkeys(found) if text]
        if not chosen:
            chosen = [languages[0].pick(texts)]
        return Markup("\n\n".join(self._format.prose(text, level) for text in chosen))

    def written_text(self, section: Section) -> Markup:
        """Convert what is written under a topic's heading."""
        languages = self._languages.languages
        return Markup(render_passages(section.text, 1, self._release, languages, self._format))

    def section_title(self, section: Section) -> Markup | str:
        """Return a section's title in this document's languages. A written one keeps its markup."""
        if section.heading and self._format is MARKDOWN:
            title = paired_markdown([section.heading], self._languages.languages)
            return Markup(without_ci_commands(title))
        return self._languages.translated(section.title)

    def link(self, item: Entry | Contributor) -> Markup:
        """Return the reference, as a link if its address is known."""
        if not item.url:
            return Markup(item.reference)
        return Markup(self._format.link(item.reference, item.url))

    def mention(self, item: Entry | Contributor) -> Markup:
        """Return `@login`, which GitHub credits, else the git name as text."""
        login = _valid_login(item)
        if login is None:
            name = item.author if isinstance(item, Entry) else item.name
            return Markup(self._escape(name))
        if self._format is MARKDOWN:
            return Markup(f"@{login}")
        return Markup(self._format.escape(f"@{login}"))

    def phrase(self, message: str, **values: object) -> Markup:
        """Fill in a message with links or mentions, in one language: English if two are paired."""
        languages = self._languages.languages
        english = (language for language in languages if language.code.startswith("en"))
        language = next(english, languages[0])
        escaped = {name: self.escaped(value) for name, value in values.items()}
        return Markup(language.format(message, **escaped))

    def line(self, entry: Entry) -> Markup:
        """Fill in the config's `line`, whose own text is Markdown, and whose values are text."""
        section = self._sections.get(entry.section)
        server = self._release.server
        login = _valid_login(entry)
        escape = self._escape
        title = self.title_of(entry)
        is_translated = title != entry.title
        values = {
            "TITLE": escape(title),
            "FULL_TITLE": escape(title if is_translated else entry.full_title or title),
            "LABELS": escape(self._bracketed_labels(entry)),
            "CATEGORY": escape(self._languages.translated(section.title)) if section else "",
            "NUMBER": str(entry.pr or entry.reference),
            "REFERENCE": self.link(entry),
            "URL": entry.url or entry.reference,
            "AUTHOR": login or escape(entry.author),
            "AUTHORS": self.mention(entry),
            "AUTHOR_URL": f"{server}/{login}" if server and login else "",
        }
        text = self._style.line or ""
        # A git name is no login, and a commit's id no PR's number.
        if not login:
            text = _LINK_TO_AUTHOR.sub(r"\1", text)
            text = re.sub(r"@(?=\$AUTHOR\b)", "", text)
        if not entry.pr:
            text = text.replace("#$NUMBER", "$NUMBER")
        return Markup(LINE_VARIABLE.sub(lambda name: values[name[1]], text).strip())

    def escaped(self, value: object) -> str:
        """Return a value as text of this format, unless it is markup already."""
        return value if isinstance(value, Markup) else self._escape(str(value))

    def _bracketed_labels(self, *entries: Entry) -> str:
        return "".join(f"[{label.name}]" for label in self.shown_labels(*entries))

    def _localized(self, text: str, written: Mapping[str, str]) -> str:
        """In each language: what a person wrote, else its translation, else the text itself."""
        translations = self._release.translations
        if not written and not translations:
            return text
        translated = {code: done[text] for code, done in translations.items() if text in done}
        return self._languages.translated({ANY_LANGUAGE: text, **translated, **written})


def bullets(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Return a list of entries for each bullet."""
    return [list(bullet.entries) for bullet in group_bullets(entries)]


def heading(title: Markup, level: int) -> Markup:
    """Underline a heading that is escaped already."""
    return Markup(rst.heading(title, level))


def _valid_login(item: Entry | Contributor) -> str | None:
    return item.login if item.login and _LOGIN.fullmatch(item.login) else None
