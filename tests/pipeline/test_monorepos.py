import pytest

from relnotes import UsageError
from tests.support.checks import accounted, call, left_out, titles

PACKAGES = """
packages:
  web: {paths: [apps/web], tag_prefix: web-v}
  cli: {paths: cli, tag_prefix: cli@}
"""


@pytest.fixture
def repo(empty):
    empty.commit("Start", ["apps/web/a", "cli/a"])
    empty.tag("web-v1.0.0")
    empty.tag("cli@3.0.0")
    empty.commit("feat: Web", ["apps/web/b"])
    empty.commit("Lookalike", ["apps/web2/b"])
    empty.commit("fix: Both", ["apps/web/c", "cli/c"])
    empty.tag("cli@3.0.1")
    return empty


@pytest.mark.parametrize("path", ["apps/web", "./apps/web/", "apps\\web", "apps/w*b"])
def test_a_path_and_a_prefix(repo, path):
    release = repo.notes(path=path, tag_prefix="web-v")
    assert (release.previous, titles(release)) == ("web-v1.0.0", ["Both", "Web"])
    assert (left_out(release), len(accounted(release))) == ({"Lookalike": "outside-path"}, 3)


def test_a_package_is_known_by_its_name_or_its_tag(repo):
    repo.write(".relnotes.yml", PACKAGES)
    assert titles(repo.notes(package="web")) == ["Both", "Web"]
    assert titles(repo.notes("cli@3.0.1")) == ["Both"]
    assert call(repo, "next-version", "--package", "web", "--offline").stdout == "web-v1.1.0\n"


def test_a_package_has_its_own_changelog(repo):
    repo.git("reset", "-q", "--hard")
    repo.write(".relnotes.yml", PACKAGES)
    call(repo, "changelog", "--all", "--package", "cli", "--offline")
    text = (repo.path / "cli/CHANGELOG.md").read_text(encoding="utf-8")
    assert (text.count("relnotes:begin cli"), "Web" in text) == (2, False)


def test_mistakes(repo):
    repo.write(".relnotes.yml", PACKAGES)
    with pytest.raises(UsageError, match="did you mean 'web'"):
        repo.notes(package="webb")
    with pytest.raises(UsageError, match="there is no web; paths start"):
        repo.notes(path="web")
    with pytest.raises(UsageError, match="no tag of web"):
        repo.notes("cli@3.0.1", package="web")
    repo.commit("Later")
    with pytest.raises(UsageError, match="--package: web, cli"):
        repo.notes()
    assert "check --tag-prefix" in repo.notes(tag_prefix="wbe-v").warnings[0]
