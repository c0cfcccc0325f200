import pytest

import relnotes
from tests.support.checks import labels


@pytest.fixture
def oneflow(repo):
    repo.commit("Lay the tree", ["oneflow/core/job/job.cpp"])
    repo.tag("v1.0.1")
    return repo


def guessed(repo, title, paths, **options):
    repo.commit(title, paths)
    return repo.notes(**options).entries[0]


@pytest.mark.parametrize(
    ("paths", "section"),
    [
        (["oneflow/user/kernels/k.cu", "oneflow/python/test/ops/test_k.py"], "op"),
        (["oneflow/core/functional/impl/f.cpp", "python/oneflow/test/modules/test_f.py"], "op"),
        (["oneflow/core/job/plan.cpp"], "system"),
        (["oneflow/core/vm/stream.cpp"], "eager"),
        (["oneflow/python/framework/x.py"], "python"),
        (["python/oneflow/utils/x.py"], "python"),
        (["python/oneflow/nn/graph/graph.py"], "graph"),
        (["oneflow/ir/lib/pass.cpp"], "ir"),
        (["tools/gen.py"], "tooling"),
        ([".github/workflows/test.yml"], "ci"),
        (["cmake/third_party/zlib.cmake"], "build"),
    ],
)
def test_components_come_from_paths_in_either_of_oneflows_trees(oneflow, paths, section):
    entry = guessed(oneflow, "Something", paths)
    assert (entry.section, labels(entry)) == (section, {section: "guessed"})


@pytest.mark.parametrize(
    ("title", "paths", "section"),
    [
        ("Fix the op in the eager kernel", ["src/ops/kernel.py"], "bug"),
        ("Add a python client", ["python/client.py", "tools/x.py"], "feature"),
        ("修复登录问题", [".github/workflows/x.yml"], "bug"),
        ("Speed up the build", ["cmake/x.cmake"], "performance"),
        ("Bump left-pad from 1.0 to 1.1", ["package.json"], "dependencies"),
        ("Fix a typo", ["README.md"], "documentation"),
        ("Fixture loader", ["src/x.js"], "other"),
        ("Prefix the address", ["src/x.js"], "other"),
    ],
)
def test_another_project_gets_sections_by_type(repo, title, paths, section):
    assert guessed(repo, title, paths).section == section


def test_a_rule_with_nothing_to_go_on_abstains(oneflow):
    entry = guessed(oneflow, "Misc", {})
    assert (entry.section, entry.labels) == ("other", ())


def test_a_guess_fills_only_the_kind_that_is_missing(oneflow):
    paths = ["oneflow/user/ops/x.cpp"]
    assert labels(guessed(oneflow, "[system] Fix x", paths)) == {
        "system": "title",
        "bug": "guessed",
    }
    assert labels(guessed(oneflow, "feat: fix x", paths)) == {"feature": "title", "op": "guessed"}


def test_guesses_are_printed_only_on_request(oneflow):
    oneflow.commit("Fix x (#1)", ["oneflow/user/ops/x.cpp"])
    assert "\n- Fix x [#1]" in relnotes.render(oneflow.notes())
    assert "\n- [bug][op] Fix x [#1]" in relnotes.render(oneflow.notes(guess="show"))
    assert oneflow.notes(guess="off").entries[0].labels == ()


def test_a_merged_pr_is_judged_by_all_that_it_changes(oneflow):
    oneflow.branch("topic")
    oneflow.commit("a", ["oneflow/user/ops/x.cpp"], on="topic")
    oneflow.commit("b", ["tools/a", "tools/b", "tools/c"])
    oneflow.merge("topic", "Merge pull request #1 from x/topic\n\nSomething")
    assert oneflow.notes().entries[0].section == "op"


def test_a_configs_own_rules_come_first(repo):
    repo.write(
        ".relnotes.yml",
        "sections: [{id: web, title: Web}, ...]\n"
        "guess:\n  rules:\n"
        "    - {label: web, paths: ['src/**/*.vue'], share: 50%}\n"
        "    - {label: web, words: [front end, 前端]}\n",
    )
    assert guessed(repo, "Fix x", ["src/a.vue", "src/b.py"]).section == "web"
    assert guessed(repo, "Fix x", ["src/x/a.vue", "src/b.py", "src/c.py"]).section == "bug"
    assert guessed(repo, "Fix the FrontEnd", ["x"]).section == "web"
    assert guessed(repo, "修复前端", ["x"]).section == "web"
