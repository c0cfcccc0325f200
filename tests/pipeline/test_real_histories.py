"""Real projects' histories. RELNOTES_TEST_SHARED names their folder."""

import json
import re
import subprocess
from collections import Counter

import pytest

import relnotes
from tests.support.builder import git
from tests.support.checks import Rendered, accounted, labels, left_out, prs, run


@pytest.fixture
def notes(real):
    def generate(name, span, **options):
        return relnotes.generate(span, repo_dir=real(name), offline=True, **options)

    return generate


def by_number(lines):
    """The heading and the text of each line that ends in a PR's number."""
    found, heading = {}, None
    for is_item, text in lines:
        if not is_item:
            heading = text or heading
        elif number := re.search(r"#(\d+)$", text):
            found[int(number[1])] = heading, text
    return found


def published(shared, version):
    lines = (shared / "oneflow" / f"{version}.txt").read_text(encoding="utf-8").splitlines()
    return by_number((line.startswith("•"), line.lstrip("• ")) for line in lines)


def printed(release):
    return by_number((tag == "li", text) for tag, text in Rendered(relnotes.render(release)).lines)


def test_the_range_across_oneflows_rewrite(notes, real):
    release = notes("oneflow", "v0.3.3..v0.4.0")
    numbers = [pr for pr in prs(release) if pr]
    assert len(numbers) == len(set(numbers)) == 678
    assert {pr for pr, why in left_out(release).items() if why == "reverted"} == {4763, 4787}
    assert accounted(release) == sorted(git(real("oneflow"), "rev-list", "v0.3.3..v0.4.0").split())
    assert (len(accounted(release)), release.warnings) == (4659, ())


@pytest.mark.parametrize(("tag", "base"), [("v0.4.0", "v0.3.4"), ("v0.3.1", "v0.2.0")])
def test_oneflows_previous_releases(notes, tag, base):
    assert notes("oneflow", tag).previous == base


def test_with_pr_data_the_lines_are_the_published_ones(notes, shared):
    ours = printed(
        notes("oneflow", "v0.3.2..v0.3.3", lang="zh", pulls=shared / "oneflow/pulls.json")
    )
    theirs = {pr: line for pr, line in published(shared, "v0.3.3").items() if pr in ours}
    assert len(theirs) == 81
    assert {pr: ours[pr] for pr in theirs} == theirs


def test_the_flat_layout_is_the_published_one(notes, shared):
    pulls = shared / "oneflow/pulls.json"
    ours = printed(notes("oneflow", "v0.3.1", lang="zh", layout="flat", pulls=pulls))
    theirs = {pr: line for pr, line in published(shared, "v0.3.1").items() if pr in ours}
    assert len(theirs) == 8
    assert {pr: ours[pr] for pr in theirs} == theirs


def test_without_pr_data_four_in_five_land_in_their_published_section(notes, shared):
    ours = printed(notes("oneflow", "v0.3.2..v0.3.3", lang="zh"))
    theirs = published(shared, "v0.3.3")
    assert sum(ours[pr][0] == theirs[pr][0] for pr in theirs if pr in ours) >= 0.8 * 81


@pytest.mark.parametrize(
    ("name", "span"),
    [
        ("vllm-ascend", "v0.11.0..v0.13.0"),
        ("fastdeploy", "release/0.7.0..release/0.8.0"),
        ("sa-token", "v1.44.0..v1.45.0"),
    ],
)
def test_other_projects_are_accounted_for_and_get_no_guess_of_oneflows(notes, real, name, span):
    release = notes(name, span)
    assert accounted(release) == sorted(git(real(name), "rev-list", span).split())
    # Any project's change is `ci` or `build` when 100% of its files are.
    guesses = {
        label.name
        for e in release.entries
        for label in e.labels
        if label.origin == "guessed" and "100%" not in label.source
    }
    assert "bug" in guesses
    assert guesses.isdisjoint({"op", "system", "eager", "python", "tooling", "ci", "build"})


def test_oneflows_prs_are_labelled_in_16_requests_and_then_in_none(notes, real, github):
    github.name = "Oneflow-Inc/oneflow"
    for entry in notes("oneflow", "v0.3.3..v0.4.0").entries:
        github.pull(entry.pr, labels=["op"])
    release = relnotes.generate("v0.3.3..v0.4.0", repo_dir=real("oneflow"), strict=True)
    assert sum(labels(entry).get("op") == "forge" for entry in release.entries) == 678
    assert len(github.requests) <= 16
    github.requests.clear()
    assert relnotes.generate("v0.3.3..v0.4.0", repo_dir=real("oneflow")) == release
    assert github.requests == []


def test_oneflows_whole_changelog(real, tmp_path):
    done = run(
        "changelog", "--all", "--offline", "-C", real("oneflow"), "--file", tmp_path / "c.md"
    )
    assert "warning: v0.3.0 is on a newer commit" in done.stderr
    sections = re.split(r"^## ", (tmp_path / "c.md").read_text(encoding="utf-8"), flags=re.M)[1:]
    numbers = {s.split()[0]: re.findall(r"\[#(\d+)\]\(", s) for s in sections}
    assert (len(sections), len(numbers), numbers["v0.3.0"]) == (26, 26, [])
    counts = Counter(number for listed in numbers.values() for number in listed)
    assert [number for number, times in counts.items() if times > 1] == []
    assert len(counts) > 6000


def test_paddles_real_prs(repo, shared):
    repo.commits(*(f"x (#{number})" for number in (52782, 52750, 52680, 57010, 63130)))
    release = repo.notes(preset="paddle", pulls=shared / "paddle/pulls.json")
    campaign, new_ir, *steps = release.entries
    assert (campaign.section, campaign.partial) == ("operator-mechanism/feature", True)
    assert labels(campaign) == {"feature": "body", "Operator Mechanism": "body"}
    assert (new_ir.section.split("/")[0], labels(new_ir)["NewIR"]) == ("pir", "title")
    assert {step.section.split("/")[0] for step in steps} == {"phi"}
    page = Rendered(relnotes.render(release))
    assert re.findall(r"#(\d+)", page.items()[-1]) == ["52782", "52750", "52680"]
    assert not re.search("card|Hackathon|- part", page.html)


def test_vllm_ascends_backports(notes):
    release = notes("vllm-ascend", "v0.11.0..v0.13.0")
    shipped = [pr for pr, why in left_out(release).items() if why == "already-released"]
    assert (len(shipped), sum(bool(entry.same_title_as) for entry in release.entries)) == (54, 30)


def test_after_init_few_of_vllm_ascends_entries_are_in_other(notes, real, tmp_path):
    assert run("init", "--offline", "-C", real("vllm-ascend")).returncode == 0
    config = (real("vllm-ascend") / ".relnotes.yml").rename(tmp_path / "c.yml")
    entries = notes("vllm-ascend", "v0.23.0", config=config).entries
    assert sum(entry.section == "other" for entry in entries) < 0.1 * len(entries)


def test_audit_of_oneflows_published_notes(real, shared):
    asked = shared / "oneflow/v0.3.3.txt", "v0.3.2..v0.3.3", "-C", real("oneflow")
    found = json.loads(run("audit", *asked, "--offline", "--format", "json").stdout)
    assert (found["not_in_range"], len(found["missing"]), found["duplicated"]) == ([4033], 12, [])


@pytest.mark.parametrize(
    ("name", "types", "components"),
    [
        ("vllm-ascend", (50, 85), (35, 83)),
        ("fastdeploy", (50, 85), (35, 85)),
        # Over half of its wrong types are `documentation` for titles such as `feat(doc): …`.
        ("sa-token", (50, 78), (50, 85)),
    ],
)
def test_labels_are_learnt(real, tmp_path, name, types, components):
    """The least share that is guessed, and the least share of that which is right."""
    clone = tmp_path / name  # Other tests must not find the weights.
    subprocess.run(["git", "clone", "-q", "--no-checkout", real(name), clone], check=True)
    origin = ["git", "-C", real(name), "remote", "get-url", "origin"]
    address = subprocess.check_output(origin, text=True).strip()
    report = run("learn", "--offline", "-C", clone, "--repo", address).stdout
    rows = re.findall(r"learnt +\d+ +(\d+)% +(\d+)%", report)
    for (guesses, right), least in zip(rows, (types, components), strict=True):
        assert (int(guesses) >= least[0], int(right) >= least[1]) == (True, True), report
    assert (clone / ".relnotes/labels.json").stat().st_size < 1_000_000


def test_learning_from_few_labels_loses_no_component(real, shared, tmp_path):
    subprocess.run(["git", "clone", "-q", "--no-checkout", real("oneflow"), tmp_path], check=True)
    options = "--offline", "-C", tmp_path, "--preset", "oneflow", "--repo", "Oneflow-Inc/oneflow"

    def ops():
        return run("v0.3.3..v0.4.0", "--guess", "show", *options).stdout.count("[op]")

    before = ops()
    assert run("learn", *options, "--pulls", shared / "oneflow/pulls.json").returncode == 0
    assert ops() == before > 100


def test_sa_tokens_gitee_prs(notes):
    pulls = [entry for entry in notes("sa-token", "v1.44.0..v1.45.0").entries if entry.pr]
    assert [e.url for e in pulls] == [
        f"https://gitee.com/dromara/sa-token/pulls/{e.pr}" for e in pulls
    ]
    assert len(pulls) == 11
    assert [e.title for e in pulls if re.search(r"!\d|Merge pull", e.title)] == []
