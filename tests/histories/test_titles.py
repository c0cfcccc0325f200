import pytest

import relnotes


@pytest.mark.parametrize(
    ("name", "tag", "sections"),
    [
        ("libuv", "v1.44.0", {3515: "refactor", 3473: "bug"}),
        ("etcd", "v3.5.13", {17553: "dependencies", 17482: "dependencies", 17396: "test"}),
        ("nacos", "2.3.2", {11875: "dependencies"}),
        ("vant", "v4.4.0", {11879: "feature"}),
    ],
)
def test_titles_place_their_entries(real, name, tag, sections):
    release = relnotes.generate(tag, repo_dir=real(name), offline=True, preset="oneflow")
    assert {e.pr: e.section for e in release.entries if e.pr in sections} == sections


def test_a_config_that_sorts_by_labels_warns_without_pr_data(real, tmp_path):
    config = tmp_path / "release.yml"
    config.write_text("changelog: {categories: [{title: New, labels: ['change: feat']}]}")
    release = relnotes.generate("v4.9.19", repo_dir=real("vant"), offline=True, config=config)
    assert any("sorts by labels" in warning for warning in release.warnings)
