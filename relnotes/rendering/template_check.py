"""Whether a user's template prints written notes."""

from dataclasses import replace

from relnotes.errors import UsageError
from relnotes.messages import Location, Message
from relnotes.model import ANY_LANGUAGE, Passage, Release, Section
from relnotes.rendering.document import render_document
from relnotes.resources import TEMPLATES

_SAMPLE = "relnotessampletext"


def template_warnings(release: Release) -> list[Message]:
    """Run the template on a sample of written text, and warn if that is not in its output."""
    written, template = release.written, release.style.template
    if written is None or template is None or template.parent == TEMPLATES:
        return []
    texts = {ANY_LANGUAGE: _SAMPLE}
    text = (Passage("paragraph", texts, texts),)
    topic = Section(id="sample", title={ANY_LANGUAGE: "Sample"}, entries=(), text=text)
    sample = replace(release, written=replace(written, outlines={ANY_LANGUAGE: (topic,)}))
    try:
        if _SAMPLE in render_document(sample, release.style):
            return []
    except UsageError:  # The run that prints the notes reports it.
        return []
    return [
        Message(
            "the template does not print the written notes",
            hint="loop over release.outline, and print written_text(section)",
            at=Location(str(template)),
        )
    ]
