"""`.github/release.yml`, the config of GitHub's own generated notes."""

from relnotes.messages import Message
from relnotes.settings.convert.reader import Config, Conversion, Reader, filled
from relnotes.settings.schema import CATCH_ALL


def convert_github(root: Reader, conversion: Conversion) -> None:
    """Fill the conversion from the file's top mapping."""
    with root, root.child("changelog") as changelog:
        exclude = _exclusions(changelog)
        sections = [_section(category) for category in changelog.children("categories")]
    conversion.finish(sections, exclude=exclude)


def _exclusions(holder: Reader) -> Config:
    with holder.child("exclude") as exclude:
        return filled(labels=exclude.texts("labels"), authors=exclude.texts("authors"))


def _section(category: Reader) -> Config:
    title, labels = category.text("title"), category.texts("labels")
    unless = [{key: value} for key, value in _exclusions(category).items()]
    if not title or not labels:
        category.refuse_the_rest()
        raise category.node.error(
            Message("a category needs a 'title' and 'labels'", hint="add them")
        )
    with category:
        # Ours would be tried last; GitHub's `*` takes the rest at the place where it stands.
        selector = {"when": [{"labels": labels}]} if CATCH_ALL in labels else {"labels": labels}
        return filled(title=title, **selector, unless=unless)
