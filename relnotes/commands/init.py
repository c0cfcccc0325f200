"""The first config and workflow of a repository, as text."""

import json
import re

import jinja2

from relnotes.commands.init_survey import Survey
from relnotes.resources import TEMPLATES
from relnotes.settings.convert import as_yaml
from relnotes.settings.convert.reader import Conversion

_PLACEHOLDER = "OWNER/relnotes@REF"


def starter_config(survey: Survey, peer: tuple[str, Conversion] | None) -> str:
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_yaml_value,
    )
    template = environment.from_string((TEMPLATES / "init/relnotes.yml.j2").read_text("utf-8"))
    converted = peer and _Yaml(as_yaml(peer[1].config) if peer[1].config else "")
    return (
        template.render(survey=survey, peer=peer, converted=converted, comment=_comment).strip()
        + "\n"
    )


def starter_workflow(survey: Survey, action: str | None) -> str:
    text = (TEMPLATES / "workflow.yml").read_text("utf-8")
    if survey.tag_patterns:
        text = text.replace("['v*']", _as_yaml_value(survey.tag_patterns))
    if action:
        text = re.sub(rf" *#.*\n(.*){_PLACEHOLDER}", lambda line: line[1] + action, text)
    return text


class _Yaml(str):
    """Text that is YAML already."""

    __slots__ = ()


def _comment(text: object) -> _Yaml:
    return _Yaml(" ".join(str(text).split()))


def _as_yaml_value(value: object) -> str:
    """Labels and folders come from the history, so each is quoted unless it is a plain word."""
    if isinstance(value, _Yaml):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_as_yaml_value, value))}]"
    text = str(value)
    is_plain = re.fullmatch(r"[\w.][\w./-]*( [\w./-]+)*", text) and text != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
