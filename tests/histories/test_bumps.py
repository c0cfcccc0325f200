import pytest

import relnotes


def notes(real, name, tag):
    return relnotes.generate(tag, repo_dir=real(name), offline=True, guess="off", preset="base")


@pytest.mark.parametrize(
    ("name", "tag", "words", "count"),
    [
        ("libuv", "v1.40.0", ("Version 1.40.0", "Now working on", "Add SHA"), 3),
        ("ipython", "8.13.0", ("back to dev",), 1),
        ("ipython", "9.5.0", ("back to dev",), 1),
        ("etcd", "v3.6.2", ("bump up to",), 1),
        ("vant", "v4.9.1", ("release: ",), 4),
        ("nacos", "2.3.2", ("Upgrade to 2.",), 2),
        ("nacos", "2.4.3", ("Upgrade to 2.4.3",), 1),
        ("flax", "v0.10.4", ("v0.10.4",), 1),
        ("flax", "v0.10.2", ("v0.10.2",), 1),
        ("mmengine", "v0.10.4", ("Bump version",), 1),
    ],
)
def test_version_bumps_are_left_out(real, name, tag, words, count):
    excluded = [item.title for item in notes(real, name, tag).left_out if item.excluded_by]
    assert sum(any(word in title for word in words) for title in excluded) == count


@pytest.mark.parametrize(
    ("name", "tag", "words"),
    [
        ("libuv", "v1.44.0", "bump minimum supported version"),
        ("etcd", "v3.5.13", "Update to go 1.21"),
        ("vant", "v4.4.0", "sync mobile position"),
        ("mmengine", "v0.7.1", "Publish models after training"),
    ],
)
def test_look_alikes_stay(real, name, tag, words):
    assert any(words in entry.title for entry in notes(real, name, tag).entries)


def test_a_tags_copy_of_the_commits_is_no_highlights(real):
    assert not notes(real, "libuv", "v1.44.0").highlights
