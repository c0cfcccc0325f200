"""A small release with written notes, and its text in each format."""

import html5lib
from docutils.core import publish_doctree

import relnotes
from tests.support.checks import Rendered

PULL = "https://github.com/acme/widget/pull"
FORMATS = ("markdown", "rst", "text", "html")
TITLES = ("feat: add ELU (#1)", "feat: slice tensors (#2)", "fix: mend a leak (#3)")


def save(repo, text, rest="omit", language="en", keys=""):
    name = f"v1.1.0.{language}.md" if language else "v1.1.0.md"
    return repo.write(f".relnotes/{name}", f"---\nrest: {rest}\n{keys}---\n{text}\n")


def written(repo, text, rest="omit", language="en", keys="", **options):
    save(repo, text, rest, language, keys)
    return repo.notes("v1.1.0", **{"preset": "conventional", "lang": "en", **options})


def translate(repo, language, translations):
    entries = [f'msgid "{text}"\nmsgstr "{done}"\n' for text, done in translations.items()]
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    repo.write(f".relnotes/v1.1.0.{language}.po", "\n".join([header, *entries]))


def page(release, **style):
    return Rendered(relnotes.render(release, **style))


def headings(release, **style):
    """Those below the version's."""
    return [text for tag, text in page(release, **style).lines if tag.startswith("h")][1:]


def in_view(release, **style):
    """The Markdown above the first fold."""
    return relnotes.render(release, **style).partition("<details>")[0]


def shown(release, format_, **style):
    """What a reader sees, through a parser that refuses a faulty document."""
    text = relnotes.render(release, format_, **style)
    if format_ == "markdown":
        return "\n".join(line for _, line in Rendered(text).lines)
    if format_ == "rst":
        settings = {"halt_level": 2, "report_level": 2, "syntax_highlight": "none"}
        return publish_doctree(text, settings_overrides=settings).astext()
    if format_ == "html":
        tree = html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(text)
        return "".join(tree.find(".//main").itertext())
    return text
