"""Drafts of real releases, beside their maintainers' own groupings."""

import json
import re
import runpy
import shutil
from statistics import fmean

import pytest

from tests.support.checks import run

SETS = {"oneflow-0.2.0": "oneflow", "pyg-2.4.0": "pyg", "vllm-ascend-0.18.0": "vllm-ascend"}


def drafted(clone, span):
    """The written file and the release's JSON. Other tests share the clone, so it is left clean."""
    try:
        path = run("draft", "--offline", span, cwd=clone).stdout.strip()
        text = (clone / path).read_text(encoding="utf-8")
        return text, json.loads(run("--offline", "--format", "json", span, cwd=clone).stdout)
    finally:
        shutil.rmtree(clone / ".relnotes", ignore_errors=True)


@pytest.fixture(scope="module")
def scores(real, shared):
    score = runpy.run_path(str(shared / "grouping/score.py"))["score"]
    found = []
    for name, history in SETS.items():
        truth = json.loads((shared / "grouping" / f"{name}.json").read_bytes())
        _, release = drafted(real(history), truth["range"])
        found.append(score(truth, [bullet["prs"] for bullet in release["bullets"]]))
    return found


@pytest.fixture(scope="module")
def oneflow(real):
    return drafted(real("oneflow"), "v0.3.3..v0.4.0")


def test_most_pairs_are_the_maintainers_own(scores):
    assert fmean(score["pair_precision"] for score in scores) >= 0.70


def test_grouping_beats_one_bullet_for_each_pr(scores):
    gains = [score["b_cubed_f"] - score["baseline_b_cubed_f"] for score in scores]
    assert min(gains) > 0
    assert fmean(gains) >= 0.04


def test_every_pr_is_cited_once(oneflow):
    cited = [pr for bullet in oneflow[1]["bullets"] for pr in bullet["prs"]]
    assert len(cited) == len(set(cited)) == 678


def test_few_lines_stay_open(oneflow):
    open_part = oneflow[0].split("---\n", 2)[2].partition("<!-- fold -->")[0]
    assert len([line for line in open_part.splitlines() if line]) <= 420


def test_a_family_shares_a_bullet(oneflow):
    release = oneflow[1]
    family = {e["pr"] for e in release["entries"] if re.search("(?i)add.*module", e["title"])}
    assert max(len(family.intersection(bullet["prs"])) for bullet in release["bullets"]) >= 25
