"""Among many tags of packages, only those that matter are read."""

import pytest

from relnotes.history.repository import Repository
from relnotes.history.tags import Tags


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setattr("relnotes.history.tags._TAGS_AT_ONCE", 2)
    for version in ("1.1.0", "1.2.0"):
        repo.commit(f"Work for {version}")
        repo.tag(f"v{version}", message="Release")
        for package in range(10):
            repo.tag(f"@scope/p{package}@{version}", message="Package")
    return repo


@pytest.fixture
def read(monkeypatch):
    """The names of the tags whose objects git has read."""
    names = set()
    describe = Tags._describe

    def record(self, refs):
        found = describe(self, refs)
        names.update(found)
        return found

    monkeypatch.setattr(Tags, "_describe", record)
    return names


@pytest.mark.parametrize("range_", ["v1.1.0..v1.2.0", "v1.2.0", None])
def test_a_release_reads_no_tag_of_a_package(repo, read, range_):
    assert repo.notes(range_).previous == "v1.1.0"
    assert read == {"v1.0.0", "v1.1.0", "v1.2.0"}


def test_unreleased_work_with_highlights_reads_no_tag_of_a_package(repo, read):
    repo.commit("Later", {".relnotes/unreleased.en.md": "Faster.\n"})
    repo.git("reset", "--hard")
    assert repo.notes().highlights
    assert read == {"v1.0.0", "v1.1.0", "v1.2.0"}


def test_a_package_reads_only_its_own_tags(repo, read):
    assert repo.notes("@scope/p3@1.2.0").previous == "@scope/p3@1.1.0"
    assert read == {"@scope/p3@1.1.0", "@scope/p3@1.2.0"}


def test_a_package_that_alone_is_tagged_at_head_is_the_release(repo):
    repo.release("@scope/p3@1.3.0")
    assert repo.notes().version == "@scope/p3@1.3.0"


@pytest.mark.parametrize("is_packed", [False, True])
def test_tags_read_one_by_one_equal_those_read_together(repo, is_packed):
    repo.tag("版本-1.0", message="中文")
    repo.git("tag", "-m", "Outer", "nested", "v1.1.0")
    repo.git("tag", "tree", "HEAD^{tree}")
    repo.git("branch", "v1.1.0")
    if is_packed:
        repo.git("pack-refs", "--all")
    together = dict(Repository(repo.path).tags)
    for name in ("v1.0.0", "v1.1.0", "版本-1.0", "nested", "tree", "@scope", "missing"):
        assert Repository(repo.path).tags.get(name) == together.get(name)
    on_commit = Repository(repo.path).tags.on({together["v1.1.0"].commit})
    assert together["nested"] in on_commit
