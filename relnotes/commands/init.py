"""The first config of a repository, as text."""

import jinja2

from relnotes.commands.init_survey import Survey
from relnotes.resources import TEMPLATES
from relnotes.settings.convert.reader import Conversion
from relnotes.ui_language import localized, with_localized_comments
from relnotes.yamlfile import emit


def starter_config(survey: Survey, other_config: tuple[str, Conversion] | None) -> str:
    """Return a first config: another tool's, named and converted, or one from the survey."""
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    english = (TEMPLATES / "init/relnotes.yml.j2").read_text("utf-8")
    template = environment.from_string(with_localized_comments(english))
    source, conversion = other_config or (None, Conversion())
    text = template.render(
        survey=survey,
        source=source,
        sets_languages="languages" in conversion.config,
        unused=[localized(key) for key in conversion.unused],
        converted=_Yaml(emit.document(conversion.config)),
        comment=_comment,
    )
    return text.strip() + "\n"


class _Yaml(str):
    """Text that is YAML already."""

    __slots__ = ()


def _comment(text: object) -> _Yaml:
    return _Yaml(" ".join(localized(text).split()))


def _finalize(value: object) -> str:
    """Labels and folders come from the history, so each is quoted unless it is a plain word."""
    return value if isinstance(value, _Yaml) else emit.inline(value)
