"""In a GitLab job, with the job's own token."""

import pytest

from tests.support.checks import call, titles
from tests.support.github import TOKEN
from tests.support.other_forges import GitLab
from tests.support.server import Reply

DESCRIPTION = "word " * 600 + "\n\nBREAKING CHANGE: the flag is gone"


@pytest.fixture
def gitlab(repo, monkeypatch):
    with GitLab("acme/group/widget") as server:
        server.home = f"{server.url}/lab/{server.name}"
        monkeypatch.setenv("CI_SERVER_URL", f"{server.url}/lab")
        monkeypatch.setenv("CI_PROJECT_URL", server.home)
        monkeypatch.setenv("CI_PROJECT_PATH", server.name)
        monkeypatch.setenv("CI_JOB_TOKEN", TOKEN)
        repo.git("remote", "set-url", "origin", f"{server.home}.git")
        yield server


def test_publish_finds_the_tag_in_the_list(repo, gitlab):
    gitlab.pull(1, commits=repo.release("v1.1.0"))
    gitlab.tags = {"v1.1.0-rc1"}
    assert "push" in call(repo, "publish", "v1.1.0", "--final").stderr
    gitlab.tags.add("v1.1.0")
    assert call(repo, "publish", "v1.1.0", "--final").exit_code == 0


def test_publish_trusts_the_tag_that_the_job_runs_for(repo, gitlab, monkeypatch):
    gitlab.pull(1, commits=repo.release("v1.1.0"))
    monkeypatch.setenv("CI_COMMIT_TAG", "v1.1.0")
    assert call(repo, "publish", "--final").exit_code == 0


def test_a_commit_that_gitlab_lacks_is_no_refusal(repo, gitlab):
    repo.commit("Local work")
    gitlab.overrides = [Reply(404, {"message": "404 Commit Not Found"})]
    assert repo.notes(offline=False).warnings == ()


@pytest.mark.parametrize("clone_url", ["http://localhost:1", "ssh://git@runner.invalid:2222/x"])
def test_the_project_is_the_jobs_wherever_the_runner_cloned_it_from(repo, gitlab, clone_url):
    repo.git("remote", "set-url", "origin", f"{clone_url}/{gitlab.name}.git")
    gitlab.pull(1, commits=[repo.commit("Work")])
    assert repo.notes().entries[0].url.startswith(gitlab.home)
    assert titles(repo.notes(offline=False)) == ["PR 1"]


@pytest.mark.parametrize(
    "other", ["https://host.invalid/o/r", "https://gitlab.com/acme/group/widget"]
)
def test_another_repository_in_the_job_keeps_its_project(repo, gitlab, other):
    repo.git("remote", "set-url", "origin", other)
    repo.commit("Work")
    assert repo.notes().entries[0].url.startswith(other)


@pytest.fixture
def merge_request(gitlab, monkeypatch):
    gitlab.pull(7, body=DESCRIPTION, merged=False)
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "7")
    monkeypatch.setenv("CI_MERGE_REQUEST_TITLE", "[bug][op] Fuse add")
    monkeypatch.setenv("CI_MERGE_REQUEST_DESCRIPTION", DESCRIPTION[:2700])
    monkeypatch.setenv("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED", "true")


@pytest.mark.parametrize("absent", [(), ("_IS_TRUNCATED",), ("_IS_TRUNCATED", "")])
def test_lint_fetches_a_description_that_is_cut(repo, merge_request, monkeypatch, absent):
    for suffix in absent:
        monkeypatch.delenv(f"CI_MERGE_REQUEST_DESCRIPTION{suffix}")
    assert "the flag is gone" in call(repo, "lint").stdout


def test_in_a_forks_pipeline_lint_asks_the_target_project(repo, gitlab, merge_request, monkeypatch):
    repo.git("remote", "set-url", "origin", f"{gitlab.url}/lab/someone/widget.git")
    monkeypatch.setenv("CI_MERGE_REQUEST_PROJECT_URL", gitlab.home)
    assert "the flag is gone" in call(repo, "lint").stdout


def test_lint_warns_when_it_cannot_have_the_whole_description(repo, gitlab, merge_request):
    assert "only the start of the description" in call(repo, "lint", "--offline").stderr
    gitlab.overrides = [Reply(403, {})]
    assert "set GITLAB_TOKEN" in call(repo, "lint").stderr


def test_lint_asks_nothing_for_a_whole_description(repo, gitlab, merge_request, monkeypatch):
    monkeypatch.setenv("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED", "false")
    call(repo, "lint")
    assert gitlab.requests == []
