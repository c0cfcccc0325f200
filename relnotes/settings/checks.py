"""Mistakes that show only in the merged config, or in more than one key."""

import re
from collections.abc import Iterator
from pathlib import Path

from relnotes.errors import suggest
from relnotes.files import short_path
from relnotes.messages import Message
from relnotes.resources import PRESETS
from relnotes.settings.labels import LabelSet
from relnotes.settings.replacements import read_search
from relnotes.settings.schema import LINE_VARIABLE, LINE_VARIABLES, Settings
from relnotes.yamlfile.decode import Fields
from relnotes.yamlfile.scalars import read_regex, wrong_value


def check_settings(fields: Fields, settings: Settings) -> None:
    """Raise a UsageError for the first such mistake."""
    _check_guess_rules(fields, settings)
    _check_merges(fields.get("merges", Fields()))
    _check_looks(fields)
    for condition in _conditions(fields):
        if not any(value != () for key, value in condition.items() if not key.endswith("_mode")):
            raise condition.error(
                Message("this condition tests nothing", hint="give it 'labels' or 'paths'")
            )
    for name in LINE_VARIABLE.findall(settings.line or ""):
        if name not in LINE_VARIABLES:
            raise fields.error(
                Message("line: there is no ${name}", hint=suggest(name, LINE_VARIABLES), name=name),
                "line",
            )
    titles = fields.get("titles", Fields())
    if any(not pattern.compiled.groups for pattern in settings.titles.series):
        raise titles.error(
            Message("series: put the ordinal in a group, as in 'step (\\d+)'"), "series"
        )
    if any("type" not in pattern.compiled.groupindex for pattern in settings.titles.forms):
        raise titles.error(Message("forms: put the type in a group, (?P<type>...)"), "forms")
    if any("new" not in pattern.compiled.groupindex for pattern in settings.titles.bumps):
        raise titles.error(Message("bumps: put the new version in a group, (?P<new>...)"), "bumps")
    for name, package in fields.get("packages", {}).items():
        if not package:
            raise package.error(
                Message("the package '{name}' needs 'paths' or a 'tag_prefix'", name=name)
            )


def _check_looks(fields: Fields) -> None:
    body = fields.get("body")
    if body and "CHANGES" not in LINE_VARIABLE.findall(body.get("text", "")):
        message = Message("body: its 'text' has no $CHANGES", hint="put it where the changes go")
        raise body.error(message, "text")
    for replacement in fields.get("replacements", ()):
        if not replacement.get("search"):
            raise replacement.error(Message("this replacement has no 'search'", hint="add one"))
        try:
            read_search(replacement["search"])
        except re.error as error:
            message = Message(
                "search: this pattern cannot be used ({error})",
                hint="correct it, or drop the slashes to search for plain text",
                error=error.msg,
            )
            raise replacement.error(message, "search") from None


def _conditions(fields: Fields) -> Iterator[Fields]:
    yield from fields.get("when", ())
    yield from fields.get("unless", ())
    for section in fields.get("sections", ()):
        yield from _conditions(section)
    if "exclude" in fields:
        yield from _conditions(fields["exclude"])


def _check_merges(merges: Fields) -> None:
    """The presets' own patterns are compiled only when a message needs them."""
    presets = short_path(PRESETS)
    for form in merges.get("forms", ()):
        if form.where.file.startswith(presets):
            continue
        if not (form.get("subject") or form.get("body")):
            raise form.error(
                Message("this form matches no message", hint="give it 'subject' or 'body'")
            )
        for name in ("subject", "body"):
            _check_pattern(form, name, form.get(name, ""))
    for name, place in merges.places.items():
        if name != "forms" and not place.file.startswith(presets):
            for pattern in merges.get(name, ()):
                _check_pattern(merges, name, pattern)


def _check_pattern(fields: Fields, name: str, pattern: str) -> None:
    try:
        read_regex(pattern)
    except ValueError as error:
        raise fields.error(wrong_value(name, error), name) from None


def _check_guess_rules(fields: Fields, settings: Settings) -> None:
    label_set = LabelSet(settings)
    presets = short_path(PRESETS)
    guess = fields.get("guess", {})
    for rule in (*guess.get("rules", ()), *guess.get("fallbacks", ())):
        if "label" not in rule:
            raise rule.error(Message("this rule guesses nothing", hint="give it a 'label'"))
        if not any(map(rule.get, ("words", "verbs", "title", "paths"))):
            raise rule.error(
                Message(
                    "this rule has nothing to go on", hint="give it 'words', 'title' or 'paths'"
                )
            )
        if "share" in rule and not rule.get("paths"):
            raise rule.error(
                Message("'share' counts the files that match 'paths'", hint="add 'paths'"), "share"
            )
        # A preset's rule for a label that the config has dropped is idle, not wrong.
        is_inherited = Path(rule.where.file).is_relative_to(presets)
        if label_set.kind(rule["label"]) is None and not is_inherited:
            hint = suggest(rule["label"], label_set.guessable)
            raise rule.error(
                Message(
                    "'{label}' is no type, component or section label",
                    hint=hint,
                    label=rule["label"],
                ),
                "label",
            )
