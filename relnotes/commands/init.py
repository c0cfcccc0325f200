"""The first config and workflow of a repository, as text."""

import re

import jinja2

from relnotes.commands.init_survey import Survey
from relnotes.resources import TEMPLATES
from relnotes.settings.convert.reader import Conversion
from relnotes.yamlfile import emit

_PLACEHOLDER = "OWNER/relnotes@REF"
_DEFAULT_TAGS = "['v[0-9]+.[0-9]*', '[0-9]+.[0-9]*']"


def starter_config(survey: Survey, other_config: tuple[str, Conversion] | None) -> str:
    """Return a first config: another tool's, named and converted, or one from the survey."""
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    template = environment.from_string((TEMPLATES / "init/relnotes.yml.j2").read_text("utf-8"))
    source, conversion = other_config or (None, Conversion())
    text = template.render(
        survey=survey,
        source=source,
        unused=[str(key) for key in conversion.unused],
        converted=_Yaml(emit.document(conversion.config)),
        comment=_comment,
    )
    return text.strip() + "\n"


def starter_workflow(survey: Survey, action: str | None) -> str:
    """Return the workflow for the project's tags, running relnotes from `action`."""
    text = (TEMPLATES / "workflow.yml").read_text("utf-8")
    if survey.tag_patterns:
        text = text.replace(_DEFAULT_TAGS, emit.inline(survey.tag_patterns))
    if action:
        text = re.sub(rf" *#.*\n(.*){_PLACEHOLDER}", lambda line: line[1] + action, text)
    return text


class _Yaml(str):
    """Text that is YAML already."""

    __slots__ = ()


def _comment(text: object) -> _Yaml:
    return _Yaml(" ".join(str(text).split()))


def _finalize(value: object) -> str:
    """Labels and folders come from the history, so each is quoted unless it is a plain word."""
    return value if isinstance(value, _Yaml) else emit.inline(value)
