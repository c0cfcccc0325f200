"""Whether one PR will make a good entry. It runs the same stages as the notes."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from relnotes.core.bodies import find_parts, listed_values
from relnotes.core.exclusions import exclusion
from relnotes.core.guessing import Guesser
from relnotes.core.labels import Described, describe
from relnotes.core.learnt import Learnt
from relnotes.core.sections import arrange
from relnotes.errors import closest
from relnotes.forge.site import Site
from relnotes.model import Release
from relnotes.records import Change, Commit, Pull
from relnotes.rendering.document import render_changes
from relnotes.rendering.languages import Voice, load_languages
from relnotes.settings.schema import Kind
from relnotes.text import fold
from relnotes.workspace import Setup

_MOST_EXAMPLES = 14


class Verdict(NamedTuple):
    preview: str
    errors: list[str]
    warnings: list[str]
    hints: list[str]


def lint_pull(pull: Pull, setup: Setup, learnt: Learnt) -> Verdict:
    """`pull.number` is 0 for a PR that is not opened yet."""
    voice = Voice(load_languages(setup.style.languages, setup.style.catalogs), {})
    # Without a number, the entry is referred to by its commit's id.
    commit = Commit(f"{setup.site.sigil}N", (), pull.author or "…", "", 0, 0, pull.title or "", "")
    change = Change((commit,), commit.subject, pull.number or None)
    item = describe(change, pull, setup.settings, setup.vocabulary)
    # A PR's paths are not known here, so rules on them cannot speak.
    rules = setup.settings.exclude
    rules = replace(rules, unless=() if any(rule.paths for rule in rules.unless) else rules.unless)
    if exclusion(item, rules, setup.vocabulary):
        return Verdict(voice.gettext("This PR will be left out of the notes.") + "\n", [], [], [])
    errors = [*_missing_labels(item, setup, voice), *_unfilled_template(pull.body, setup, voice)]
    is_vague = not item.title or any(
        r.fullmatch(item.title) for r in setup.settings.lint.vague_titles
    )
    vague = voice.say(
        'The title "%(title)s" tells a reader nothing: say what changed.', title=item.title
    )
    if setup.guess != "off":
        guesser = Guesser(setup.settings.guess, setup.vocabulary, (), learnt)
        item = replace(item, labels=item.labels + guesser.guesses(item, ()))
    guesses = ", ".join(label.name for label in item.labels if label.origin == "guessed")
    hints = [voice.say("Suggested labels: %(labels)s", labels=guesses)] if guesses else []
    return Verdict(_preview(item, setup), errors, [vague] if is_vague else [], hints)


def _missing_labels(item: Described, setup: Setup, voice: Voice) -> Iterator[str]:
    rules, vocabulary = setup.settings.lint, setup.vocabulary
    messages: dict[Kind, str] = {
        "type": "The PR has no type label. Add one of: %(labels)s.",
        "component": "The PR has no component label. Add one of: %(labels)s.",
    }
    keys = {vocabulary.key(label.name) for label in item.labels}
    for kind in rules.require:
        known = [name for name in vocabulary.guessable if vocabulary.kind(name) == kind]
        allowed = rules.types if kind == "type" and rules.types else known
        if keys.isdisjoint(map(vocabulary.key, allowed)):
            yield voice.say(messages[kind], labels=", ".join(allowed[:_MOST_EXAMPLES]))


def _unfilled_template(body: str, setup: Setup, voice: Voice) -> Iterator[str]:
    vocabulary, of_labels = setup.vocabulary, set(map(fold, setup.settings.labels.headings))
    for demand in setup.settings.lint.headings:
        names = [name.strip() for name in demand.split("|")]
        keys = set(map(fold, names))
        if not any(part.key in keys and part.is_filled for part in find_parts(body, names)):
            yield voice.say('Fill in "%(heading)s" in the PR\'s description.', heading=names[0])
        for _, value in listed_values(body, [name for name in names if fold(name) in of_labels]):
            if vocabulary.is_label(value) and not vocabulary.knows(value):
                likely = closest(value, vocabulary.names)
                message = '"%(value)s" is no value of "%(heading)s".'
                hinted = '"%(value)s" is no value of "%(heading)s". Did you mean "%(likely)s"?'
                yield voice.say(
                    hinted if likely else message,
                    value=value[:60],
                    heading=names[0],
                    likely=likely or "",
                )


def _preview(item: Described, setup: Setup) -> str:
    links = setup.site if item.change.pr else Site(None)
    entries, sections = arrange([item], setup.settings.sections, setup.vocabulary, links)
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
        style=setup.style,
    )
    return render_changes(release)
