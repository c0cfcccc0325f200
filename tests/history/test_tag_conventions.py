"""Marks, changes of scheme, counted tags and packages' tags, with no config."""

import re
from pathlib import Path

import pytest
import yaml

import relnotes
from relnotes import RelnotesError, UsageError
from tests.support.builder import git
from tests.support.checks import call, titles

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/conventions/tags.md").read_text(encoding="utf-8")
RULES = yaml.safe_load((ROOT / "config/base.yml").read_text(encoding="utf-8"))["tags"]
BASES = re.findall(r"^\| `([^|]+)` \| `(\S+)` \| .+ \|$", PAGE, re.MULTILINE)
FOLDERS = re.findall(r"^\| `(\S+)` \| `(\S+)` \|$", PAGE, re.MULTILINE)


def tagged(repo, names):
    for name in names.split():
        repo.release(name, f"fix: Work {len(repo.made)}")
    return repo


def next_version(repo, *options):
    return call(repo, "next-version", "--offline", *options).stdout.strip()


def sections(repo):
    text = (repo.path / "CHANGELOG.md").read_text(encoding="utf-8")
    return " ".join(re.findall(r"relnotes:begin (\S+)", text))


@pytest.mark.parametrize(("tags", "base"), BASES)
def test_the_bases_on_the_page(empty, tags, base):
    names = tags.split("` `")
    release = tagged(empty, " ".join(names)).notes(names[-1])
    assert release.previous == base
    assert not release.warnings


@pytest.mark.parametrize(("tag", "folder"), FOLDERS)
def test_the_folders_on_the_page(repo, tag, folder):
    repo.commit("Inside", [f"{folder}/a"])
    repo.release(tag, "Outside")
    assert titles(repo.notes(tag)) == ["Inside"]


def test_the_page_has_an_example_of_each_row():
    tags = "` `".join(tags for tags, _ in BASES).split("` `")
    for pattern in RULES["not_releases"]:
        assert any(re.search(pattern, tag, re.IGNORECASE) for tag in tags), pattern
    assert set(RULES["package_parents"]) <= {folder.split("/")[0] for _, folder in FOLDERS}


def test_the_config_on_the_page_adds_a_mark(repo):
    tagged(repo, "v1.1.0-alpha.0 v1.1.0-SNAPSHOT v1.1.0-rc.1")
    repo.write(".relnotes.yml", PAGE.split("```")[1].removeprefix("yaml"))
    assert repo.notes("v1.1.0-rc.1").previous == "v1.0.0"


def test_a_mark_at_head_is_unreleased_work(repo):
    release = tagged(repo, "v1.1.dev0").notes()
    assert release.unreleased
    assert release.previous == "v1.0.0"


def test_a_mark_announces_the_next_version(repo):
    tagged(repo, "v1.1.0.dev0").commit("fix: One")
    assert next_version(repo) == "v1.1.0"
    assert next_version(repo, "--pre") == "v1.1.0-rc.1"


def test_marks_alone_are_the_releases(empty):
    assert tagged(empty, "v0.1.0-dev v0.2.0-dev").notes().previous == "v0.1.0-dev"


@pytest.mark.parametrize(
    "tags",
    [
        "2019.11.0 2020.2.3 v1.0.0 v1.1.0",
        "v20170612 v0.9.0 v1.0.0 v1.1.0",
        "v1.0.0 v20170801 v1.1.0",
        "v1.0.0 v20170801 v1.0.1 v1.1.0",
        "v0.9.0 2020.1.0 2020.2.0 v1.1.0",
        "v0.9.0 20200101 20200102 v1.0.0 20200103 20200104 v1.1.0",
        "23.10.0 23.11.0 v1.1.0",
    ],
)
def test_head_follows_the_latest_scheme(empty, tags):
    tagged(empty, tags).commit("fix: One")
    assert empty.notes().previous == "v1.1.0"
    assert not empty.notes("v1.1.0").warnings
    assert next_version(empty) == "v1.1.1"


def test_commits_of_one_date_are_ordered_by_the_graph(empty):
    for name in ("v1.8.0", "v1.9.0", "2024.1.0", "2024.2.0", "v2.0.0"):
        empty.commit(f"Work for {name}", committed=1_700_000_000)
        empty.tag(name)
    assert empty.notes("2024.1.0").previous == "v1.9.0"
    assert empty.notes("v2.0.0").previous == "2024.2.0"


def test_a_late_patch_stays_in_the_old_scheme(repo):
    repo.branch("stable")
    tagged(repo, "2024.1.0")
    repo.release("v1.0.1", on="stable")
    repo.commit("Later")
    assert repo.notes("v1.0.1").previous == "v1.0.0"
    assert repo.notes().previous == "2024.1.0"


def test_a_name_may_start_a_new_scheme(empty):
    tagged(empty, "2020.1.0 2020.2.3").commit("Later")
    assert empty.notes(name="v1.0.0").previous == "2020.2.3"


def test_a_range_across_schemes_runs_as_the_history_does(empty):
    tagged(empty, "2020.2.3 v1.0.0")
    assert empty.notes("2020.2.3..").version == "v1.0.0"
    assert len(empty.notes("2020.2.3..v1.0.0").entries) == 1
    with pytest.raises(UsageError, match="backwards"):
        empty.notes("v1.0.0..2020.2.3")


@pytest.mark.parametrize(
    "tags",
    ["2019.11.0 2020.2.3 v1.0.0 v1.1.0", "v1.0.0 v1.1.0 2019.11.0 2020.2.3", "r8 r9 r10 r11"],
)
@pytest.mark.parametrize("order", [None, (0, 1, 2, 3), (1, 2, 3, 0), (3, 0, 2, 1)])
def test_a_changelog_runs_as_the_history_does(empty, tags, order):
    tagged(empty, tags)
    names = tags.split()
    for argument in [names[index] for index in order] if order else ["--all"]:
        call(empty, "changelog", argument, "--offline")
    assert sections(empty) == " ".join(reversed(names))


def test_counted_tags(empty):
    tagged(empty, "b8 b9 b10")
    assert empty.notes().version == "b10"
    empty.commit("fix: One")
    assert empty.notes().previous == "b10"
    assert empty.notes(name="b11").previous == "b10"
    assert next_version(empty) == "b11"


@pytest.mark.parametrize(
    ("tags", "base"), [("grpc0", None), ("x9 x5 x2", None), ("v1.0.0 r8 r9", "v1.0.0")]
)
def test_numbered_tags_that_are_no_run(empty, tags, base):
    tagged(empty, tags).commit("Later")
    assert empty.notes().previous == base


@pytest.fixture
def shop(repo):
    repo.commit("Cart begins", ["packages/cart/a"])
    repo.tag("@shop/cart@2.0.0")
    repo.commit("fix: Cart", ["packages/cart/b"])
    repo.commit("feat: Site")
    return repo


def test_a_package_is_named_on_stderr_and_can_be_widened(shop):
    shop.tag("@shop/cart@2.1.0")
    shop.tag("v2.1.0")
    assert "in packages/cart count" in call(shop, "@shop/cart@2.1.0", "--offline").stderr
    assert len(shop.notes("@shop/cart@2.1.0", path=".").entries) == 2
    assert len(shop.notes("v2.1.0").entries) == 3


def test_a_package_counts_its_own_changes_for_the_next_version(shop):
    assert next_version(shop, "--tag-prefix", "@shop/cart@") == "@shop/cart@2.0.1"


def test_a_package_that_moved_keeps_its_earlier_changes(shop):
    shop.commit("Move", {"packages/cart/a": None, "packages/cart/b": None, "libs/cart/a": "a"})
    shop.tag("@shop/cart@2.1.0")
    assert sorted(titles(shop.notes("@shop/cart@2.1.0"))) == ["Cart", "Move"]


@pytest.mark.parametrize(
    ("tags", "folder"),
    [
        ("rust-1.0.0 rust-1.1.0", "rust"),
        ("v0.9.0 release/1.0.0 release/1.1.0", "release"),
        ("v0.9.0 widget-1.0.0 widget-1.1.0", "widget"),
    ],
)
def test_a_prefix_that_is_no_package(empty, tags, folder):
    empty.commit("Start", [f"{folder}/a"])
    assert len(tagged(empty, tags).notes(tags.split()[-1]).entries) == 1


def test_a_treeless_clone_names_the_missing_trees(repo, tmp_path):
    repo.commit("Guide", ["docs/a"])
    repo.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "-n", "--filter=tree:0", repo.path.as_uri(), "thin")
    git(tmp_path / "thin", "remote", "set-url", "origin", (tmp_path / "gone").as_uri())
    with pytest.raises(RelnotesError, match="lacks the trees"):
        relnotes.generate(repo_dir=tmp_path / "thin", path="docs", offline=True)


@pytest.mark.parametrize(
    ("message", "tag"),
    [
        ("fix: One\n\nRelease-As: 2.0.0", "v2.0.0"),
        ("chore: release 2.0.0\n\nrelease-as: v2.0.0", "v2.0.0"),
        ("feat!: One\n\nRelease-As: 1.0.1", "v1.0.1"),
        ("fix: One\n\nRelease-As: 2.0.0-beta.1", "v2.0.0-beta.1"),
        ("fix: One\n\nRead the Release-As: 2.0.0 footer", "v1.0.1"),
    ],
)
def test_release_as(repo, message, tag):
    repo.commit(message, files={})
    assert next_version(repo) == tag


def test_the_newest_release_as_counts_unless_it_is_reverted(repo):
    repo.commits("fix: One\n\nRelease-As: 3.0.0", "fix: Two\n\nRelease-As: 2.0.0")
    repo.revert(repo.commit("fix: Three\n\nRelease-As: 4.0.0"))
    assert next_version(repo) == "v2.0.0"
    assert next_version(repo, "--pre") == "v2.0.0-rc.1"


@pytest.mark.parametrize("value", ["0.9.0", "1.0.0", "soon"])
def test_a_release_as_that_cannot_be_obeyed_is_a_warning(repo, value):
    repo.commit(f"fix: One\n\nRelease-As: {value}")
    result = call(repo, "next-version", "--offline")
    assert result.stdout == "v1.0.1\n"
    assert "is not used" in result.stderr


@pytest.mark.parametrize(
    ("tags", "following"),
    [("REL_8_9_0 REL_8_10_9", "REL_8_10_10"), ("v3.4.0 v3.4.0-hotfix", "v3.4.1")],
)
def test_the_next_tag_keeps_the_scheme_and_drops_a_patchs_word(empty, tags, following):
    tagged(empty, tags).commit("fix: More work")
    assert next_version(empty) == following
