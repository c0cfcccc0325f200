"""Whether one PR will make a good entry. It runs the same stages as the notes."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from relnotes.conventions.bodies import find_parts, listed_values
from relnotes.entries.conditions import exclusion
from relnotes.entries.describe import PendingEntry, describe
from relnotes.entries.release_commits import ReleaseFacts
from relnotes.errors import closest
from relnotes.messages import Message, verbatim
from relnotes.pipeline.compose import compose_preview, with_guesses
from relnotes.records import Change, Pull
from relnotes.rendering.document import render_changes
from relnotes.rendering.languages import Languages
from relnotes.run_settings import RunSettings
from relnotes.settings.schema import Kind
from relnotes.text import normalize

_MOST_EXAMPLES = 14
_NO_LABEL_OF: dict[Kind, str] = {
    "type": "The PR has no type label. Add one of: %(labels)s.",
    "component": "The PR has no component label. Add one of: %(labels)s.",
}


@dataclass(frozen=True)
class LintResult:
    """The findings are for the PR's author, so they are in the languages of the notes."""

    preview: str
    errors: Sequence[Message] = ()
    warnings: Sequence[Message] = ()
    hints: Sequence[Message] = ()


def lint_pull(pull: Pull, settings: RunSettings, template: Container[str]) -> LintResult:
    """Check a PR, and render its entry. `pull.number` is 0 for one that is not opened yet.

    `template` has the lines of the project's PR templates.
    """
    languages = Languages(settings.languages, {})
    change = Change((), pull.title or "", pull.number or None)
    item = describe(change, pull, settings.config, settings.label_set, (), template)
    if _is_excluded(item, settings):
        return LintResult(languages.gettext("This PR will be left out of the notes.") + "\n")

    errors = [
        *_missing_labels(item, settings, languages),
        *_unfilled_template(pull.body, settings, languages),
    ]
    warnings = []
    vague_titles = settings.config.lint.vague_titles
    if not item.title or any(rule.fullmatch(item.title) for rule in vague_titles):
        text = 'The title "%(title)s" tells a reader nothing: say what changed.'
        warnings.append(verbatim(languages.format(text, title=item.title)))
    [item] = with_guesses([item], frozenset(), settings)
    hints = []
    guesses = ", ".join(label.name for label in item.labels if label.origin == "guessed")
    if guesses:
        hints.append(verbatim(languages.format("Suggested labels: %(labels)s", labels=guesses)))
    preview = render_changes(compose_preview(item, settings))
    return LintResult(preview, [verbatim(error) for error in errors], warnings, hints)


def _is_excluded(item: PendingEntry, settings: RunSettings) -> bool:
    rules = settings.config.exclude
    if any(rule.paths for rule in rules.unless):  # A PR's paths are not known here.
        rules = replace(rules, unless=())
    rule = exclusion(item, rules, settings.label_set, settings.release_commits, ReleaseFacts())
    return rule is not None


def _missing_labels(
    item: PendingEntry, settings: RunSettings, languages: Languages
) -> Iterator[str]:
    rules, label_set = settings.config.lint, settings.label_set
    keys = {label_set.key(label.name) for label in item.labels}
    for kind in rules.require:
        allowed = [name for name in label_set.guessable if label_set.kind(name) == kind]
        if kind == "type" and rules.types:
            allowed = list(rules.types)
        if keys.isdisjoint(map(label_set.key, allowed)):
            yield languages.format(_NO_LABEL_OF[kind], labels=", ".join(allowed[:_MOST_EXAMPLES]))


def _unfilled_template(body: str, settings: RunSettings, languages: Languages) -> Iterator[str]:
    label_set = settings.label_set
    label_headings = set(map(normalize, settings.config.labels.headings))
    for demand in settings.config.lint.headings:
        names = [name.strip() for name in demand.split("|")]
        keys = set(map(normalize, names))
        if not any(part.key in keys and part.is_filled for part in find_parts(body, names)):
            yield languages.format(
                'Fill in "%(heading)s" in the PR\'s description.', heading=names[0]
            )
        of_labels = [name for name in names if normalize(name) in label_headings]
        for _, value in listed_values(body, of_labels):
            if label_set.is_label(value) and not label_set.knows(value):
                likely = closest(value, label_set.names) or ""
                text = '"%(value)s" is no value of "%(heading)s".'
                if likely:
                    text = '"%(value)s" is no value of "%(heading)s". Did you mean "%(likely)s"?'
                yield languages.format(text, value=value[:60], heading=names[0], likely=likely)
