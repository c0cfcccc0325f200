import json
import re
from pathlib import Path

import pytest

import relnotes
from relnotes.entries.describe import describe
from relnotes.guess.classifier import Classifier
from relnotes.guess.rules import Guesser, title_for_weights
from relnotes.records import Change, Pull
from relnotes.settings.labels import LabelSet
from relnotes.settings.loading import load_settings
from tests.support.checks import call, labels

PAGE = (Path(__file__).parents[2] / "docs/conventions/titles.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.+)` \| (\w+) \| `(.+)` \|$", PAGE, re.MULTILINE)
SETTINGS = load_settings(preset="base")
LABELS = LabelSet(SETTINGS)


def read(title, body=""):
    return describe(Change((), title, 7), Pull(number=7, body=body), SETTINGS, LABELS)


def with_pull(repo, message, **pull):
    repo.commit(message)
    return repo.write("pulls.json", json.dumps([{"number": 7, **pull}]))


def test_each_example_is_read_as_the_page_says(repo):
    repo.commits(*(title for title, _, _ in EXAMPLES))
    found = [(entry.section, entry.title) for entry in reversed(repo.notes().entries)]
    assert found == [(section, text) for _, section, text in EXAMPLES]


@pytest.mark.parametrize(
    "pattern", [*SETTINGS.titles.forms, *SETTINGS.titles.leads, *SETTINGS.guess.areas]
)
def test_each_pattern_has_an_example(pattern):
    assert any(pattern.match(title) for title, _, _ in EXAMPLES)


def test_each_type_has_an_example():
    shown = {label.name for title, _, _ in EXAMPLES for label in read(title).labels}
    assert set(SETTINGS.titles.types) <= shown


def test_the_pages_config_adds_rows(repo):
    repo.write(".relnotes.yml", PAGE.split("```yaml")[1].split("```")[0])
    repo.commits("Teach it", "OOPS: a", "🚒 b", "<fix> c", "ticket 12 fix: d")
    assert [entry.section for entry in repo.notes().entries] == [*["bug"] * 4, "enhancement"]


def test_each_emoji_and_code_gives_its_type():
    for label, rows in SETTINGS.titles.types.items():
        for mark in rows[0].split():
            title = f"{mark}: x" if mark[0].isalpha() else f"{mark} x"
            if mark == "ref":
                continue  # It is a type only before a scope, as the manual's examples show.
            assert (labels(read(title)), read(title).title) == ({label: "title"}, "x"), mark


@pytest.mark.parametrize(
    ("title", "names", "breaking"),
    [
        ("ENH: x", "enhancement", False),
        ("MAINT, TST, BUG: x", "bug", False),
        ("dependency: x", "dependencies", False),
        ("⬆ x", "dependencies", False),
        ("🐛x", "bug", False),
        ("✨ feat(api): x", "feature api", False),
        ("🐛 docs: x", "documentation", False),
        ("💥 feat: x", "feature", True),
        (":memo: docs: x", "documentation", False),
        ("SHOP-41: perf(cart)!: x", "performance cart", True),
        ("SHOP-41 | feat: x", "feature", False),
        ("#41 🐛 x", "bug", False),
        ("fix(feat): x", "bug", False),
        ("fix(fix): x", "bug", False),
        (f"feat({'a' * 50},{'b' * 50})!: x", f"feature {'a' * 50} {'b' * 50}", True),
    ],
)
def test_a_stated_type_is_a_label_and_is_cut_off(title, names, breaking):
    item = read(title)
    assert (item.title, list(labels(item)), item.breaking) == ("x", names.split(), breaking)


@pytest.mark.parametrize(
    "title",
    [
        "UTF-8 names",
        "🦄 Unicorns",
        "ref: a pointer",
        "feature/cart: x",
        "CI is slow",
        "API: x",
        "🐛",
    ],
)
def test_a_look_alike_stays_whole(title):
    assert (read(title).title, read(title).labels) == (title, ())


@pytest.mark.parametrize(
    ("title", "section"),
    [
        ("web,api: avoid a second query", "bug"),
        ("pkg/tax: simplify rates", "refactor"),
        ("cart: remove support for cents", "refactor"),
        ("SHOP-41 Remove the total", "refactor"),
    ],
)
def test_the_verb_after_an_area_places_it(repo, title, section):
    repo.commit(title)
    assert [(entry.title, entry.section) for entry in repo.notes().entries] == [(title, section)]


@pytest.mark.parametrize(
    ("message", "tag"),
    [
        ("fix(feature): wrong default", "v1.0.1"),
        ("Sprint 14 (#7)\n\n* fix: x\n\n* feat: y", "v1.1.0"),
        ("Sprint 14 (#7)\n\n* fix: x\n\n* perf(db)!: z", "v2.0.0"),
        ("fix: x (#7)\n\n* feat: y", "v1.0.1"),
        ("Bump a from 1 to 2 (#7)\n\n* feat!: y", "v1.0.1"),
        (
            "Squashed commit of the following:\n\ncommit abc\nAuthor: A\nDate:   x\n\n    feat: y",
            "v1.1.0",
        ),
    ],
)
def test_next_version_counts_what_is_stated(repo, message, tag):
    repo.commit(message)
    for guess in ("off", "place"):
        assert call(repo, "next-version", "--offline", "--guess", guess).stdout.strip() == tag


def test_a_squashs_types_are_only_a_guess_at_its_own(repo):
    repo.write(".relnotes.yml", "exclude: {labels: [style]}\n")
    repo.commits("Add a warning (#7)\n\n* style: wrap", "Sprint 14 (#8)\n\n* fix: x\n\n* feat: y")
    entries = repo.notes().entries
    assert [labels(entry) for entry in entries] == [{"feature": "guessed"}] * 2
    assert [entry.labels for entry in repo.notes(guess="off").entries] == [(), ()]


def test_one_small_fix_inside_a_squash_is_not_its_type(repo):
    repo.commit("Add paging (#7)\n\n* first try\n\n* fix: lint")
    assert repo.notes().entries[0].section == "feature"


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("```release-note\nA\n```\n```release-note\nB\n```", "A • B"),
        ("```release-note\nA\n```\n```release-note\nNONE\n```", "A"),
        ("## Release notes\n- Export to\n  CSV\n- Import", "Export to CSV • Import"),
        ("## Release notes\nNew:\n\n- A\n\n- B\n\nThanks", "New: A • B"),
        ("Use BEGIN_COMMIT_OVERRIDE\nfix: y\nEND_COMMIT_OVERRIDE", "x"),
        ("BEGIN_COMMIT_OVERRIDE\nfix: a (#7)\n\nfeat: b\nEND_COMMIT_OVERRIDE", "a • b"),
    ],
)
def test_a_body_may_replace_the_title(body, title):
    assert read("x", body).title == title


def test_an_override_replaces_the_title_and_the_type(repo):
    body = "BEGIN_COMMIT_OVERRIDE\r\nfix: keep the cursor\r\nEND_COMMIT_OVERRIDE"
    pulls = with_pull(repo, "feat!: stuff (#7)", body=body, labels=["feature"])
    (entry,) = repo.notes(pulls=pulls).entries
    assert (entry.title, entry.section) == ("keep the cursor", "bug")


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("written", "title"), [("", "x"), ("\r\n\r\nFaster carts", "Faster carts")]
)
def test_a_templates_own_sentence_is_no_note(repo, is_committed, written, title):
    name, text = ".github/Pull_Request_Template.md", "\ufeff## Release notes\nSummarise this.\n"
    if is_committed:
        repo.commit("Template", files={name: text})
    else:
        repo.write(name, text)
    pulls = with_pull(repo, "x (#7)", body=f"## Release notes\r\nSummarise this.{written}")
    assert repo.notes(pulls=pulls).entries[0].title == title


@pytest.mark.parametrize(
    ("rest", "note"),
    [
        ("a\nBREAKING CHANGE: b", "a • b"),
        ("a\n\nBREAKING CHANGE: b", "a • b"),
        ("a\n\n* typo\n\n* address review", "a"),
        ("a\nFixes #4", "a"),
        ("a\nCloses #4", "a"),
        ("gone:\n\n- a\n- b\n\n* typo", "gone: • a • b"),
        ("gone:\n\n* a\n* b\n\n* typo", "gone: • a • b"),
        ("\n\nthe old\nroutes", "the old routes"),
    ],
)
def test_where_a_breaking_note_ends(rest, note):
    assert read("x", f"* feat: tokens\n\nBREAKING CHANGE: {rest}").note == note


@pytest.mark.parametrize(
    ("message", "label", "line"),
    [
        ("fix(deps): bump x from 1.0 to 1.1 (#7)", "bug", "- bump x"),
        ("feat(api): paging (#7)", "bug", "- **api:** paging"),
        ("feat(api): paging (#7)", "enhancement", "- **api:** paging"),
        ("fix(ci): cache (#7)", "bug", "- **ci:** cache"),
    ],
)
def test_only_scopes_are_in_bold(repo, message, label, line):
    pulls = with_pull(repo, message, labels=[label])
    assert line in relnotes.render(repo.notes(pulls=pulls, preset="conventional"))


@pytest.mark.parametrize(
    ("start", "bullets"),
    [
        ("actions/cache action to v", 1),
        ("node docker tag to v", 1),
        ("rust crate serde to v", 1),
        ("babel monorepo to v", 1),
        ("dependency tar to ^1.", 1),
        ("tar requirement from ~> 1.1 to ~> 1.", 1),
        ("retries to ", 2),
    ],
)
def test_bumps_of_one_dependency_share_a_bullet(repo, start, bullets):
    repo.commits(f"chore(deps): update {start}4 (#7)", f"chore(deps): update {start}5 (#8)")
    assert relnotes.render(repo.notes(), lang="en").count("\n- ") == bullets


@pytest.mark.parametrize(("has_data", "warnings"), [(False, 1), (True, 0)])
def test_sorting_by_labels_without_pr_data_warns(repo, has_data, warnings):
    config = "changelog: {categories: [{title: New, labels: ['change: feat']}]}"
    repo.write(".github/release.yml", config)
    pulls = with_pull(repo, "feat: x (#7)")
    release = repo.notes(pulls=pulls) if has_data else repo.notes()
    assert sum("sorts by labels" in warning for warning in release.warnings) == warnings


@pytest.mark.parametrize(
    ("title", "read_as"),
    [("[op] BUG: x", "BUG: x"), ("✨ feat: x", "✨ feat: x"), ("fix(a): x", "x")],
)
def test_weights_read_the_title_that_they_were_trained_on(title, read_as):
    assert title_for_weights(read(title)) == read_as


def test_weights_do_not_see_the_verb_after_an_area():
    weights = {"the rule for purge": [(0, 9.0)]}
    learnt = Classifier(labels=["bug"], bias=[0], weights=weights, thresholds=[(1, 0.5)])
    guesser = Guesser(SETTINGS.guess, LABELS, (), {"type": learnt})
    item = read("cart: remove it")
    assert [label.name for label in guesser.guesses(item, ["a.py"])] == ["purge"]


def test_a_prefix_of_several_places_keeps_each(repo):
    repo.write(".relnotes.yml", "labels: {prefixes: [cart, shop]}\n")
    repo.commit("cart,shop: Count the stock")
    [entry] = repo.notes(guess="off").entries
    assert ([label.name for label in entry.labels], entry.title) == (
        ["cart", "shop"],
        "Count the stock",
    )
