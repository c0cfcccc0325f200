import pytest

import relnotes
from relnotes import UsageError
from tests.support.checks import run


def with_remote(repo, address, **options):
    repo.git("remote", "set-url", "origin", address)
    return repo.notes(**options).entries


@pytest.mark.parametrize(
    ("remote", "web"),
    [
        ("git@github.com:o/site.dev.git", "https://github.com/o/site.dev"),
        ("ssh://git@host:2222/o/r", "https://host/o/r"),
        ("https://host:8443/o/r", "https://host:8443/o/r"),
        ("http://host/git/o/r.git/", "http://host/git/o/r"),
        ("https://www.GitHub.com:443/o/r", "https://github.com/o/r"),
        ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r"),
        ("git@github.com-work:o/r.git", "https://github.com/o/r"),
        ("https://host/o/r(1)", "https://host/o/r%281%29"),
    ],
)
def test_web_links_from_a_remote(repo, remote, web):
    repo.commit("A (#1)")
    assert with_remote(repo, remote)[0].url == f"{web}/pull/1"


@pytest.mark.parametrize("remote", ["/srv/o/r.git", "../o/r", "file:///o/r", "C:\\o\\r", "C:/o/r"])
def test_a_local_remote_gives_no_links(repo, remote):
    repo.commit("A (#1)")
    assert with_remote(repo, remote)[0].url is None
    assert "- A #1\n" in relnotes.render(repo.notes())


@pytest.mark.parametrize("userinfo", ["user:SECRET", "SECRET", "user:SECRET/x#y@z"])
@pytest.mark.parametrize("format_", ["markdown", "json"])
def test_a_password_in_the_remote_is_in_no_output(repo, userinfo, format_):
    repo.commit("A (#1)")
    repo.git("remote", "set-url", "origin", f"https://{userinfo}@github.com/o/r")
    done = run("--offline", "--format", format_, cwd=repo.path)
    assert "https://github.com/o/r/pull/1" in done.stdout
    assert "SECRET" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "raw", ["o/r", "github.com/o/r", "git@github.com:o/r.git", "https://github.com/o/r/pull/7"]
)
def test_repo_names_the_project(repo, raw):
    repo.commit("A (#1)")
    assert repo.notes(repo=raw).entries[0].url == "https://github.com/o/r/pull/1"


def test_a_repo_that_is_no_address_is_refused(repo):
    with pytest.raises(UsageError, match="OWNER/NAME"):
        repo.notes(repo="widget")


def test_a_fork_links_to_its_upstream_through_a_shorthand(repo):
    repo.commit("A (#1)")
    repo.git("config", "url.git@github.com:.insteadOf", "gh:")
    repo.git("remote", "add", "upstream", "gh:parent/widget")
    assert repo.notes().entries[0].url == "https://github.com/parent/widget/pull/1"


@pytest.mark.parametrize(
    ("host", "message", "reference", "page"),
    [
        ("gitee.com", "!7 Title\nMerge pull request !7 from dev/x", "!7", "pulls/7"),
        (
            "gitlab.com",
            "Merge branch 'x' into 'main'\n\nTitle\n\nSee merge request o/r!7",
            "!7",
            "-/merge_requests/7",
        ),
        ("codeberg.org", "Merge pull request 'Title' (#7) from x into main", "#7", "pulls/7"),
    ],
)
def test_other_forges_merges(repo, host, message, reference, page):
    repo.branch("x")
    repo.commit("work", on="x")
    repo.merge("x", message)
    (entry,) = with_remote(repo, f"git@{host}:o/r.git")
    assert (entry.title, entry.reference, entry.url) == (
        "Title",
        reference,
        f"https://{host}/o/r/{page}",
    )


def test_a_mirrors_number_is_never_linked_as_our_own(repo):
    merge = repo.pull(7, "From GitHub")
    (entry,) = with_remote(repo, "https://gitee.com/o/r")
    assert (entry.pr, entry.title) == (None, "From GitHub")
    assert entry.url == f"https://gitee.com/o/r/commit/{merge}"
