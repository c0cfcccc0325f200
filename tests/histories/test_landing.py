"""How PRs land in real histories."""

import relnotes
from tests.support.checks import prs, titles


def notes(real, name, tag):
    return relnotes.generate(tag, repo_dir=real(name), offline=True, guess="off")


def numbers(release):
    return {item.pr for item in (*release.entries, *release.left_out)} - {None}


def test_libuv_names_its_prs_in_trailers(real):
    found = set(prs(notes(real, "libuv", "v1.40.0"))) - {None}
    assert (len(found), min(found), max(found)) == (15, 2836, 3003)


def test_clippy_has_an_entry_for_each_of_homus_merges(real):
    release = notes(real, "rust-clippy", "rust-1.80.0")
    by_number = {entry.pr: entry.title for entry in release.entries}
    assert len(numbers(release)) == 68
    assert None not in by_number
    assert by_number[12765] == "Add new lint `while_float`"


def test_clippys_subtree_brings_no_prs(real):
    assert max(numbers(notes(real, "rust-clippy", "rust-1.86.0"))) < 100_000


def test_nacos_syncs_from_a_fork(real):
    synced = {13174, 13189, 13191, 13195, 13218, 13222, 13230, 13233, 13235, 13248}
    assert synced - set(prs(notes(real, "nacos", "3.0.0"))) == set()


def test_flax_has_no_trailer_for_a_title(real):
    by_number = {entry.pr: entry.title for entry in notes(real, "flax", "v0.10.4").entries}
    assert (by_number[4490], by_number[4576]) == ("add shard_map", "Fix breakages from newest jax")


def test_flax_imports_with_copybara(real):
    assert "Make FlatState a Mapping instead of a dict" in titles(notes(real, "flax", "v0.8.4"))
