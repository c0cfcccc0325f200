import json
import random

import pytest

from relnotes import UsageError
from tests.support.checks import call, labels, run

WORDS = {"bug": ["crash", "崩溃"], "feature": ["export", "导出"]}


@pytest.fixture
def repo(repo):
    chance = random.Random(1)
    for number in range(1, 201):
        kind, part = chance.choice(list(WORDS)), chance.choice(["Web", "Store"])
        title = f"[{kind}][{part}] {chance.choice(WORDS[kind])} {chance.choice('abcdef') * 3}"
        repo.commit(f"{title} (#{number})", [f"{part.lower()}/f{number}.c"])
    repo.tag("v1.1.0")
    return repo


def learn(repo, *args):
    return call(repo, "learn", "--offline", *args)


def store_types(repo, kind, version):
    repo.write(".relnotes/labels.json", json.dumps({"version": version, "kinds": {"type": kind}}))


def test_it_reports_writes_the_same_file_each_time_and_guesses(repo):
    report = learn(repo).stdout
    assert ["learnt", "40", "100%", "100%"] in [line.split() for line in report.splitlines()]
    assert len({len(line) for line in report.splitlines()[:4]}) == 1  # The columns line up.
    assert ("the preset's rules" in report, "always" in report) == (True, True)
    first = (repo.path / ".relnotes/labels.json").read_bytes()
    again = run("learn", "--offline", cwd=repo.path, env={"PYTHONHASHSEED": "7"})
    assert (again.returncode, again.stdout) == (0, report)
    assert again.stderr.startswith("relnotes: wrote ")  # No library's notice comes first.
    assert (repo.path / ".relnotes/labels.json").read_bytes() == first

    repo.commit("崩溃 crash aaa (#300)", ["store/new.c"])
    repo.commit("[Web][feature] crash (#301)", ["store/other.c"])
    repo.commit("Qqq (#302)", {})
    unknown, real, guessed = repo.notes().entries
    assert labels(guessed) == {"bug": "guessed", "Store": "guessed"}
    assert (labels(real), labels(unknown)) == ({"feature": "title", "Web": "title"}, {})
    output = call(repo, "explain", "300", "--offline").stdout
    assert ("word 崩 溃" in output, "path store" in output) == (True, True)
    assert "Suggested labels: bug" in call(repo, "lint", "--title", "crash").stderr
    loaded = run("--offline", cwd=repo.path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert ("jinja2" in loaded, "sklearn" in loaded, "numpy" in loaded) == (True, False, False)


def test_too_little_data_writes_nothing(repo):
    result = learn(repo, "--until", "HEAD~150")
    assert (result.exit_code, "too little data for types, which" in result.stderr) == (1, True)
    assert not (repo.path / ".relnotes").exists()


def test_edited_labels_are_learnt(repo):
    edits = "".join(f"{n}: {{add_labels: Odd}}\n" for n in range(1, 201, 4))
    repo.write(".relnotes/v1.1.0.yml", edits)
    assert "not guessed here: Odd" in learn(repo).stdout


def test_a_catch_all_is_no_component(repo):
    edits = "".join(f"{n}: {{add_labels: Misc}}\n" for n in range(1, 201, 4))
    repo.write(".relnotes/v1.1.0.yml", edits)
    learn(repo)
    assert "Misc" not in (repo.path / ".relnotes/labels.json").read_text(encoding="utf-8")


def test_format_1_opens_and_the_precision_can_be_changed(empty):
    weights = {"word zap": [[0, 1.0]]}
    kind = {"labels": ["bug", "feature"], "bias": [0, 0], "weights": weights}
    kind["thresholds"] = [[0.8, 0.7], [0.95, 0.9]]
    store_types(empty, kind, version=1)
    empty.commit("Zap")
    assert labels(empty.notes().entries[0]) == {}
    empty.write(".relnotes.yml", "guess: {precision: 80%}")
    assert labels(empty.notes().entries[0]) == {"bug": "guessed"}
    empty.write(".relnotes/labels.json", '{"version": 1, "kinds": {"type": {"labels": 3}}}')
    with pytest.raises(UsageError, match="is damaged"):
        empty.notes()


def with_one_weight(repo, place, version=2):
    kind = {"labels": ["bug", "feature"], "bias": [0, 0], "weights": {"word zap": [[place, 5.0]]}}
    kind["thresholds"] = [[0.9, 0.5]]
    store_types(repo, kind, version=version)
    repo.commit("Zap")
    return repo.notes()


@pytest.mark.parametrize(
    ("place", "version"), [(2, 2), (-1, 2), (0.5, 2), ("0", 2), (0, "2"), (0, 0), (0, 1.5)]
)
def test_weights_with_an_impossible_number_are_damaged(empty, place, version):
    with pytest.raises(UsageError, match="is damaged"):
        with_one_weight(empty, place, version)


def test_whole_numbers_may_have_a_point(empty):
    assert labels(with_one_weight(empty, 1.0, 2.0).entries[0]) == {"feature": "guessed"}


def test_a_rule_for_a_type_that_the_project_never_labels_wins(repo):
    repo.commits(*(f"Speed up part {number}" for number in range(20)))
    assert "seldom have a label: performance" in learn(repo).stdout
    repo.commit("Speed up export aaa (#300)", ["store/new.c"])
    assert labels(repo.notes().entries[0]) == {"performance": "guessed", "Store": "guessed"}


def test_a_rare_label_is_learnt_from_its_name(repo):
    for number in range(5):
        repo.commit(f"[bug][SpecDecode] crash {number}", [f"old{number}/spec_decode.c"])
    learn(repo)
    repo.commit("crash zzz (#300)", ["new/spec_decode/run.c"])
    assert labels(repo.notes().entries[0]) == {"bug": "guessed", "SpecDecode": "guessed"}
    assert "paths name specdecode" in call(repo, "explain", "300", "--offline").stdout


def test_a_label_with_the_projects_name_before_it_is_the_same_label(repo):
    repo.commits(*(f"[bug][app-web] crash {number}" for number in range(10)))
    assert "app-web" not in learn(repo, "--repo", "acme/app").stdout
    assert "app-web" in learn(repo, "--repo", "acme/other").stdout
    repo.write(".relnotes.yml", "labels: {components: [app-web]}")
    assert "app-web" in learn(repo, "--repo", "acme/app").stdout


def test_an_area_that_never_has_a_component_gets_none(repo):
    for number in range(60):
        repo.commit(f"[bug] crash {number}", [f"core/f{number}.c"])
        repo.commit(f"[bug][Web] crash {number}", [f"web/f{number}.c"])
    report = learn(repo).stdout
    assert "guesses for 0 of 5" in report
    repo.commit("crash zzz (#300)", ["core/new.c"])
    assert labels(repo.notes().entries[0]) == {"bug": "guessed"}


def test_format_2_opens_and_an_author_alone_decides_nothing(empty):
    author = empty.git("log", "-1", "--format=%an", empty.commit("Zap")).strip().lower()
    weights = {f"author {author}": [[0, 5.0]], "word zap": [[0, 0.1]]}
    kind = {"labels": ["bug", "feature"], "bias": [0, 1], "weights": weights}
    kind |= {"thresholds": [[1, 0.9]], "is_independent": True}
    store_types(empty, kind, version=2)
    empty.commit("Qqq")
    assert [labels(entry) for entry in empty.notes().entries] == [{}, {"bug": "guessed"}]


def test_explain_says_whole_words_and_how_many_files(empty):
    names = "first word suppor", "word suppor stream", "files 2", "ending py", "path a word b"
    weights = {name: [[0, 5.0 - place / 2]] for place, name in enumerate(names)}
    kind = {"labels": ["bug", "feature"], "bias": [0, 0], "weights": weights}
    kind["thresholds"] = [[0.9, 0.5]]
    store_types(empty, kind, version=2)
    empty.commit("Support supported StreamingIO (#3)", ["a word b/x.py", "a word b/y.py"])
    output = call(empty, "explain", "3", "--offline").stdout
    expected = "first word support,", "supported streaming", "2 or 3 files", "file ending in py"
    assert [text for text in (*expected, "path a word b") if text not in output] == []


def test_labels_that_go_together_are_guessed(empty):
    for number in range(120):
        both, folder = [("[op][eager]", "kernels"), ("[python][ci]", "scripts")][number % 2]
        empty.commit(f"{both} Change {number}", [f"{folder}/f{number}.c"])
    learn(empty)
    empty.commit("Zap", ["kernels/new.c"])
    assert set(labels(empty.notes().entries[0])) in ({"op"}, {"eager"})


def test_an_area_whose_only_typed_changes_are_fixes_is_not_all_fixes(repo):
    for number in range(120):
        title = "[bug][ci] crash" if number % 10 == 0 else "[ci] runner"
        repo.commit(f"{title} {number}", [f"jobs/f{number}.yml"])
    learn(repo)
    repo.commit("[ci] runner zzz (#300)", ["jobs/new.yml"])
    assert labels(repo.notes().entries[0]) == {"ci": "title"}


def test_without_paths_a_rule_stands_in_for_weights_that_are_unsure(empty):
    kind = {"labels": ["bug", "feature"], "bias": [0, 0], "weights": {}, "is_independent": True}
    store_types(empty, kind, version=2)
    empty.commit("Fix it", ["a.c"])
    assert labels(empty.notes().entries[0]) == {}
    assert "Suggested labels: bug" in call(empty, "lint", "--title", "Fix the parser").stderr


def test_weights_that_can_never_guess_say_so_and_leave_the_rules_alone(empty):
    chance = random.Random(2)
    empty.commits(*(f"[{chance.choice(['bug', 'feature', 'docs'])}] x{n}" for n in range(200)))
    result = learn(empty)
    assert "It made no guess, as it could not be 90% right" in result.stdout
    assert "it guesses nothing" in result.stderr
    empty.commit("Fix it", ["a.c"])
    assert labels(empty.notes().entries[0]) == {"bug": "guessed"}


def test_the_report_counts_the_guesses_that_the_notes_will_make(repo):
    for number in range(3):
        repo.commit(f"export aaa {number}", [f"web/new{number}.c"])
    repo.commit("Drop zzz", {})
    table = learn(repo).stdout.partition("Guesses for the newest")[2].splitlines()[1:]
    assert {tuple(line.split()) for line in table} == {
        ("all", "labels", "7", "1"),
        ("feature", "3", "0"),
        ("Web", "3", "0"),
        ("purge", "1", "1"),
    }
    assert sum(len(entry.labels) for entry in repo.notes().entries) == 7


def test_wrong_guesses_do_not_prove_a_label(empty):
    for number in range(400):
        is_odd = number % 12 == 0
        kind = "bug" if is_odd and number < 320 else "docs" if number % 2 else "feature"
        empty.commit(f"[{kind}] {'odd' if is_odd else kind[:2]}", [f"f{number}.c"])
    learn(empty)
    stored = json.loads((empty.path / ".relnotes/labels.json").read_text())
    assert (stored["version"], stored["kinds"]["type"]["unproven"]) == (3, ["bug"])


def test_one_easy_fifth_does_not_set_the_threshold(empty):
    chance = random.Random(3)
    titles = []
    for number in range(500):
        kind, other = chance.sample(["bug", "feature"], 2)
        is_misleading = not 300 <= number < 400 and chance.random() < 0.3
        titles.append(f"[{kind}] {WORDS[other if is_misleading else kind][0]} {number}")
    empty.commits(*titles)
    assert "It made no guess, as it could not be 90% right" in learn(empty).stdout


def with_format_3(repo, title, **fields):
    kind = {"labels": ["bug", "feature"], "bias": [0, 0], "weights": {}, "is_independent": True}
    kind |= {"thresholds": [[0.9, 0.8]], "unproven": [], **fields}
    store_types(repo, kind, version=3)
    repo.commit(title, ["a.c"])
    return labels(repo.notes().entries[0])


@pytest.mark.parametrize("precision", [0.5, 0.9, 1])
def test_only_an_unproven_label_keeps_its_rule_at_any_precision(empty, precision):
    empty.write(".relnotes.yml", f"guess: {{precision: {precision}}}")
    assert with_format_3(empty, "Fix it", unproven=["bug"]) == {"bug": "guessed"}
    assert with_format_3(empty, "Support it", unproven=["bug"]) == {}


@pytest.mark.parametrize("unproven", [["other"], [1], [["bug"]], 1, None, "bug"])
def test_unproven_labels_that_it_does_not_have_are_damage(empty, unproven):
    with pytest.raises(UsageError, match="is damaged"):
        with_format_3(empty, "Zap", unproven=unproven)


def test_a_label_renamed_after_the_training_keeps_its_weights(empty):
    empty.write(".relnotes.yml", "extends: base\nlabels: {aliases: {defect: [bug]}}")
    weights = {"the rule for bug": [[0, 5.0]]}
    assert with_format_3(empty, "Fix it", weights=weights) == {"defect": "guessed"}


def test_a_label_that_the_config_gives_the_other_kind_is_not_guessed_as_this_one(empty):
    fields = {"labels": ["ci", "bug"], "weights": {"word zap": [[0, 5.0]], "word it": [[1, 5.0]]}}
    assert with_format_3(empty, "Zap", **fields) == {}
    assert with_format_3(empty, "[ci] it", **fields) == {"ci": "title", "bug": "guessed"}
