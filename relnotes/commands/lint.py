"""Whether one PR will make a good entry. It runs the same stages as the notes."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from relnotes.conventions.bodies import find_parts, listed_values
from relnotes.entries.conditions import exclusion
from relnotes.entries.describe import PendingEntry, describe
from relnotes.entries.sections import arrange
from relnotes.errors import closest
from relnotes.forge.site import Site
from relnotes.guess.classifier import Classifiers
from relnotes.guess.rules import Guesser
from relnotes.model import Release
from relnotes.records import Change, Commit, Pull
from relnotes.rendering.document import render_changes
from relnotes.rendering.languages import Languages, load_languages
from relnotes.settings.schema import Kind
from relnotes.text import normalize
from relnotes.workspace import ProjectContext

_MOST_EXAMPLES = 14


class Verdict(NamedTuple):
    preview: str
    errors: list[str]
    warnings: list[str]
    hints: list[str]


def lint_pull(pull: Pull, context: ProjectContext, learnt: Classifiers) -> Verdict:
    """`pull.number` is 0 for a PR that is not opened yet."""
    voice = Languages(load_languages(context.style.languages, context.style.catalogs), {})
    # Without a number, the entry is referred to by its commit's id.
    commit = Commit(
        f"{context.site.pr_prefix}N", (), pull.author or "…", "", 0, 0, pull.title or "", ""
    )
    change = Change((commit,), commit.subject, pull.number or None)
    item = describe(change, pull, context.settings, context.label_set)
    # A PR's paths are not known here, so rules on them cannot speak.
    rules = context.settings.exclude
    rules = replace(rules, unless=() if any(rule.paths for rule in rules.unless) else rules.unless)
    if exclusion(item, rules, context.label_set):
        return Verdict(voice.gettext("This PR will be left out of the notes.") + "\n", [], [], [])
    errors = [
        *_missing_labels(item, context, voice),
        *_unfilled_template(pull.body, context, voice),
    ]
    is_vague = not item.title or any(
        r.fullmatch(item.title) for r in context.settings.lint.vague_titles
    )
    vague = voice.format(
        'The title "%(title)s" tells a reader nothing: say what changed.', title=item.title
    )
    if context.guess != "off":
        guesser = Guesser(context.settings.guess, context.label_set, (), learnt)
        item = replace(item, labels=item.labels + guesser.guesses(item, ()))
    guesses = ", ".join(label.name for label in item.labels if label.origin == "guessed")
    hints = [voice.format("Suggested labels: %(labels)s", labels=guesses)] if guesses else []
    return Verdict(_preview(item, context), errors, [vague] if is_vague else [], hints)


def _missing_labels(item: PendingEntry, context: ProjectContext, voice: Languages) -> Iterator[str]:
    rules, label_set = context.settings.lint, context.label_set
    messages: dict[Kind, str] = {
        "type": "The PR has no type label. Add one of: %(labels)s.",
        "component": "The PR has no component label. Add one of: %(labels)s.",
    }
    keys = {label_set.key(label.name) for label in item.labels}
    for kind in rules.require:
        known = [name for name in label_set.guessable if label_set.kind(name) == kind]
        allowed = rules.types if kind == "type" and rules.types else known
        if keys.isdisjoint(map(label_set.key, allowed)):
            yield voice.format(messages[kind], labels=", ".join(allowed[:_MOST_EXAMPLES]))


def _unfilled_template(body: str, context: ProjectContext, voice: Languages) -> Iterator[str]:
    label_set, of_labels = context.label_set, set(map(normalize, context.settings.labels.headings))
    for demand in context.settings.lint.headings:
        names = [name.strip() for name in demand.split("|")]
        keys = set(map(normalize, names))
        if not any(part.key in keys and part.is_filled for part in find_parts(body, names)):
            yield voice.format('Fill in "%(heading)s" in the PR\'s description.', heading=names[0])
        for _, value in listed_values(
            body, [name for name in names if normalize(name) in of_labels]
        ):
            if label_set.is_label(value) and not label_set.knows(value):
                likely = closest(value, label_set.names)
                message = '"%(value)s" is no value of "%(heading)s".'
                hinted = '"%(value)s" is no value of "%(heading)s". Did you mean "%(likely)s"?'
                yield voice.format(
                    hinted if likely else message,
                    value=value[:60],
                    heading=names[0],
                    likely=likely or "",
                )


def _preview(item: PendingEntry, context: ProjectContext) -> str:
    links = context.site if item.change.pr else Site(None)
    entries, sections = arrange([item], context.settings.sections, context.label_set, links)
    release = Release(
        version="",
        previous=None,
        date=datetime.date.min,
        entries=entries,
        left_out=(),
        warnings=(),
        sections=sections,
        tag=None,
        commit="",
        unreleased=True,
        misplaced=False,
        compare_url=None,
        style=context.style,
    )
    return render_changes(release)
