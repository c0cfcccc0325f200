"""Tags in real histories."""

import relnotes


def test_a_module_of_etcd_holds_its_own_changes(real):
    release = relnotes.generate("client/pkg/v3.5.16", repo_dir=real("etcd"), offline=True)
    assert {entry.pr for entry in release.entries} == {18458, 18395, 18421, 18446, 18550}


def test_the_only_prefix_of_clippy_is_no_package(real):
    release = relnotes.generate("rust-1.80.0", repo_dir=real("rust-clippy"), offline=True)
    assert release.previous == "rust-1.79.0"
    assert all(item.reason != "outside-path" for item in release.left_out)
