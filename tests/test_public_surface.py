"""What a program written against 0.1.0 may use. Names may be added; none may go or move.

The lists are literal on purpose, and no internal module is imported but the command line's.
"""

import dataclasses
import inspect
import json
import subprocess
import sys
from importlib.metadata import entry_points
from typing import get_args

import click
import pytest
from click.testing import CliRunner

import relnotes
from relnotes import api, errors, model, options
from relnotes.cli.main import load_command, main

TOP_LEVEL = """
    Entry Label LeftOut Release RelnotesError Section UsageError generate render
"""
FIELDS = {
    "Label": "name origin source",
    "Entry": """
        pr commits title author section breaking labels reference url note titles login tags
        partial step same_title_as extra_labels notes original_title is_under_breaking placed_by
        shown_by
    """,
    "Step": "bullet title order detail titles",
    "Contributor": "name login is_bot is_first_time reference url",
    "LeftOut": "pr commits reason title because_of excluded_by breaking",
    "Section": "id title entries sections collapsed intro",
    "Style": """
        languages bilingual layout date_format show_guesses show_labels line template catalogs
    """,
    "Release": """
        version previous date entries left_out warnings sections tag commit unreleased misplaced
        compare_url style name highlights closing translations lacks_pr_data server contributors
        omitted
    """,
}
LITERALS = {
    "Origin": "forge title body edited guessed",
    "Reason": "already-released reverted excluded merge outside-path",
    "Layout": "sections flat",
    "Bilingual": "paired stacked",
    "GuessMode": "off place show",
    "ShownLabels": "all extra none",
    "Format": "markdown json html rst text",
}
STYLE_OPTIONS = "lang bilingual layout template"
OPTIONS = """
    lang bilingual layout template repo_dir repo config preset pulls guess path tag_prefix package
    contributors name date offline refresh strict
"""
# ARG is a positional argument, and FLAG=WORD one of the choices.
FLAGS = {
    "relnotes": """
        ARG --format --format=markdown --format=json --format=html --format=rst --format=text -o
        --output -C --repo --config --preset --lang --bilingual --bilingual=paired
        --bilingual=stacked --layout --layout=sections --layout=flat --template --contributors
        --no-contributors --pulls --guess --guess=off --guess=place --guess=show --path
        --tag-prefix --package --name --date --offline --refresh --strict --version
    """,
    "publish": """
        ARG --dry-run --final --force --update-published -o --output -C --repo --config --preset
        --lang --bilingual --bilingual=paired --bilingual=stacked --layout --layout=sections
        --layout=flat --template --contributors --no-contributors --pulls --guess --guess=off
        --guess=place --guess=show --path --tag-prefix --package --name --date --offline --refresh
        --strict
    """,
    "changelog": """
        ARG --all --file --check --force -C --repo --config --preset --lang --bilingual
        --bilingual=paired --bilingual=stacked --layout --layout=sections --layout=flat --template
        --contributors --no-contributors --pulls --guess --guess=off --guess=place --guess=show
        --path --tag-prefix --package --name --date --offline --refresh --strict
    """,
    "init": "--workflow --action -C --repo --preset --pulls --offline --refresh",
    "lint": """
        --title --label --body-file --pr -C --repo --config --preset --lang --template --pulls
        --guess --guess=off --guess=place --guess=show --offline --strict
    """,
    "next-version": """
        --pre -C --repo --config --preset --pulls --guess --guess=off --guess=place --guess=show
        --path --tag-prefix --package --date --offline --refresh --strict
    """,
    "edit": """
        ARG -C --repo --config --preset --lang --bilingual --bilingual=paired --bilingual=stacked
        --layout --layout=sections --layout=flat --template --contributors --no-contributors
        --pulls --guess --guess=off --guess=place --guess=show --path --tag-prefix --package
        --name --date --offline --refresh --strict
    """,
    "explain": """
        ARG -C --repo --config --preset --lang --bilingual --bilingual=paired --bilingual=stacked
        --layout --layout=sections --layout=flat --template --contributors --no-contributors
        --pulls --guess --guess=off --guess=place --guess=show --path --tag-prefix --package
        --name --date --offline --refresh --strict
    """,
    "audit": """
        ARG --format --format=text --format=json -C --repo --config --preset --lang --bilingual
        --bilingual=paired --bilingual=stacked --layout --layout=sections --layout=flat --template
        --contributors --no-contributors --pulls --guess --guess=off --guess=place --guess=show
        --path --tag-prefix --package --name --date --offline --refresh --strict
    """,
    "translate": """
        ARG --to --endpoint --model -C --repo --config --preset --lang --bilingual
        --bilingual=paired --bilingual=stacked --layout --layout=sections --layout=flat --template
        --contributors --no-contributors --pulls --guess --guess=off --guess=place --guess=show
        --path --tag-prefix --package --name --date --offline --refresh --strict
    """,
    "learn": "--until -C --repo --config --preset --pulls --offline --refresh",
    "digest": """
        --since --until --timezone --by --by=person --by=section --author -C --issue --from
        --reports --print --print=roster --print=next-issue --format --format=markdown
        --format=html --format=json -o --output --strict --repo --config --preset --lang
        --bilingual --bilingual=paired --bilingual=stacked --pulls --guess --guess=off
        --guess=place --guess=show --path --offline --refresh
    """,
    "schema": "",
    "completion": "ARG ARG=bash ARG=zsh ARG=fish",
}
JSON_KEYS = {
    "document": """
        schema version previous date tag commit compare_url name highlights closing sections
        entries left_out contributors warnings
    """,
    "section": "id title intro sections",
    "entry": """
        pr commits title author section breaking labels reference url note titles login tags
        partial step same_title_as
    """,
    "label": "name origin",
    "step": "bullet title order detail titles",
    "left_out": "pr commits reason title because_of",
    "contributor": "name login is_bot is_first_time reference url",
}
CONFIG_KEYS = """
    version extends replace repo forge languages bilingual layout oldest_first template line
    catalogs timezone date_format long_lived_branches labels labels.types labels.components
    labels.breaking labels.aliases labels.hidden labels.prefixes labels.not_labels labels.headings
    labels.show titles titles.strip titles.partial titles.series titles.bumps titles.fold_repeats
    titles.notes sections sections.id sections.title sections.labels sections.breaking
    sections.when sections.when.labels sections.when.labels_mode sections.when.paths
    sections.when.paths_mode sections.when.authors sections.when.title sections.when.breaking
    sections.unless sections.unless.labels sections.unless.labels_mode sections.unless.paths
    sections.unless.paths_mode sections.unless.authors sections.unless.title
    sections.unless.breaking sections.collapse_after sections.at_end sections.sections exclude
    exclude.labels exclude.authors exclude.titles exclude.when exclude.when.labels
    exclude.when.labels_mode exclude.when.paths exclude.when.paths_mode exclude.when.authors
    exclude.when.title exclude.when.breaking exclude.unless exclude.unless.labels
    exclude.unless.labels_mode exclude.unless.paths exclude.unless.paths_mode
    exclude.unless.authors exclude.unless.title exclude.unless.breaking guess guess.mode
    guess.precision guess.ignore_paths guess.rules guess.rules.label guess.rules.words
    guess.rules.title guess.rules.paths guess.rules.share guess.rules.tree paths tag_prefix
    packages packages.paths packages.tag_prefix credit credit.contributors credit.bots lint
    lint.require lint.types lint.headings lint.vague_titles bump bump.major bump.minor
    bump.default digest digest.aliases digest.fields digest.fields.name digest.fields.project
    digest.fields.done digest.fields.next digest.fields.questions digest.fields.link
    digest.fields.mentor digest.placeholders glossary suits suits.tree suits.files suits.project
    suits.titles
"""
TEMPLATES = """
    changelog-title.md.j2 conventional.md.j2 github.md.j2 keep-a-changelog.md.j2 markdown.md.j2
    notes.rst.j2 notes.txt.j2 page.html.j2 shortened.md.j2
"""
BLOCKS = {
    "heading": "",
    "intro": "",
    "closing": "",
    "changes": "",
    "footer": "",
    "section_heading": "section level",
    "entry": "entry",
    "group": "group",
    "contributors": "people newcomers",
}
EXPRESSIONS = [
    "release.version",
    "layout",
    "languages",
    "only_changes",
    "name",
    "shown_labels(entry)",
    "title_of(entry)",
    "tagged_title(entry, entry)",
    "note_of(entry)",
    "detail_of(entry)",
    "bullet_title(entry, entry)",
    "prose(release.highlights, 2)",
    "heading('Text', 2)",
    "all_sections(release.sections)",
    "each_language()",
    "needs_mark(entry, entry)",
    "bullets(release.entries)",
    "link(entry)",
    "link(person)",
    "mention(entry)",
    "mention(person)",
    "phrase('Hello %(who)s', who='you')",
    "translated(release.sections[0].title)",
    "_('Text')",
    "ngettext('%(count)s day', '%(count)s days', 2)",
    "date(release.date)",
    "date(release.date, 'yyyy')",
]


def missing(names, present):
    return set(names.split()) - set(present)


def run(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False).stdout


def render_with(template, release, folder):
    path = folder / "mine.j2"
    path.write_text(template, encoding="utf-8")
    return relnotes.render(release, template=path)


def config_keys(node, schema, prefix=""):
    """Dotted keys, so that the names of the schema's definitions are free to change."""
    if not isinstance(node, dict):
        return
    if "$ref" in node:
        node = schema["definitions"][node["$ref"].rpartition("/")[2]]
    for key, value in node.get("properties", {}).items():
        yield prefix + key
        if key not in prefix.split("."):  # A section may hold sections, without end.
            yield from config_keys(value, schema, f"{prefix}{key}.")
    for inner in (*node.get("anyOf", ()), node.get("items"), node.get("additionalProperties")):
        yield from config_keys(inner, schema, prefix)


@pytest.fixture
def release(repo):
    """It has a plain entry, a shared bullet, a reverted change and a contributor."""
    repo.commit("[bug] Fix the parser (#1)")
    repo.commit("Bump lodash from 1.0.0 to 1.1.0 (#2)")
    repo.commit("Bump lodash from 1.1.0 to 1.2.0 (#3)")
    repo.revert(repo.commit("Add a cache (#4)"), number=5)
    repo.tag("v1.1.0")
    return relnotes.generate("v1.1.0", repo_dir=repo.path, offline=True, contributors=True)


def test_top_level_names():
    assert not missing(TOP_LEVEL, relnotes.__all__)
    assert all(callable(getattr(relnotes, name)) for name in TOP_LEVEL.split())
    assert isinstance(relnotes.__version__, str)


def test_api():
    assert (api.generate, api.render) == (relnotes.generate, relnotes.render)
    assert list(inspect.signature(api.generate).parameters)[:1] == ["range"]
    assert list(inspect.signature(api.render).parameters)[:2] == ["release", "format"]


@pytest.mark.parametrize("name", FIELDS)
def test_model_fields(name):
    fields = [field.name for field in dataclasses.fields(getattr(model, name))]
    assert not missing(FIELDS[name], fields)


@pytest.mark.parametrize("name", LITERALS)
def test_model_literals(name):
    assert not missing(LITERALS[name], get_args(getattr(model, name)))


def test_the_rest_of_the_model(release):
    assert model.ANY_LANGUAGE == "*"
    assert model.Label("bug", "title").origin == "title"
    assert model.all_sections(release.sections)[0].size


def test_options():
    assert not missing(STYLE_OPTIONS, options.StyleOptions.__annotations__)
    assert not missing(OPTIONS, options.Options.__annotations__)


def test_errors():
    assert (errors.RelnotesError, errors.UsageError) == (
        relnotes.RelnotesError,
        relnotes.UsageError,
    )
    assert issubclass(errors.UsageError, errors.RelnotesError)
    assert errors.RelnotesError("failed").exit_code == 1
    assert errors.UsageError("wrong").exit_code == 2
    assert str(errors.UsageError("wrong")) == "wrong"
    assert errors.INTERRUPTED == 130


def test_the_process():
    (script,) = entry_points(group="console_scripts", name="relnotes")
    assert script.value == "relnotes.__main__:run"
    for start in (["-m", "relnotes"], ["-c", "from relnotes.__main__ import run; run()"]):
        printed = subprocess.check_output([sys.executable, *start, "--version"], text=True)
        assert printed == f"relnotes {relnotes.__version__}\n"


@pytest.mark.parametrize("name", FLAGS)
def test_flags_and_their_choices(name):
    command = main if name == "relnotes" else load_command(name)
    present = []
    for param in command.params:
        flags = param.opts + param.secondary_opts if isinstance(param, click.Option) else ["ARG"]
        choices = getattr(param.type, "choices", ())
        present += flags + [f"{flag}={choice}" for flag in flags for choice in choices]
    assert not missing(FLAGS[name], present)


def test_json_keys(release):
    document = json.loads(relnotes.render(release, "json"))
    entries = document["entries"]
    found = {
        "document": document,
        "section": document["sections"][0],
        "entry": entries[0],
        "label": next(label for entry in entries for label in entry["labels"]),
        "step": next(entry["step"] for entry in entries if entry["step"]),
        "left_out": document["left_out"][0],
        "contributor": document["contributors"][0],
    }
    assert document["schema"] == 1
    for kind, keys in JSON_KEYS.items():
        assert not missing(keys, found[kind]), kind


def test_config_keys():
    schema = json.loads(run("schema"))
    assert not missing(CONFIG_KEYS, config_keys(schema, schema))


@pytest.mark.parametrize("block", BLOCKS)
def test_template_blocks_and_their_variables(block, release, tmp_path):
    uses = "".join("{{ " + name + " }}" for name in BLOCKS[block].split())
    template = (
        '{% extends "markdown.md.j2" %}{% block ' + block + " %}MINE" + uses + "{% endblock %}"
    )
    assert "MINE" in render_with(template, release, tmp_path)


def test_template_variables(release, tmp_path):
    # An unknown variable or argument is a UsageError.
    start = "{% set entry = release.entries[0] %}{% set person = release.contributors[0] %}"
    uses = "\n".join("{{ " + expression + " }}" for expression in EXPRESSIONS)
    assert "Hello you" in render_with(start + uses, release, tmp_path)


def test_built_in_templates_can_be_named(release, tmp_path):
    for name in TEMPLATES.split():
        assert render_with('{% extends "' + name + '" %}', release, tmp_path), name
