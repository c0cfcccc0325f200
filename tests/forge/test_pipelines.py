"""The variables that GitLab CI and Gitea's Actions set."""

import pytest

from relnotes.forge.gitea import GITEA
from relnotes.forge.gitlab import GITLAB
from relnotes.forge.remotes import Project
from tests.support.checks import call


@pytest.mark.parametrize(
    ("env", "page"),
    [
        ({"CI_SERVER_URL": "https://host.invalid:8443/sub", "CI_COMMIT_TAG": "v1.1.0"}, "-/commit"),
        (
            {
                "GITHUB_SERVER_URL": "https://host.invalid:8443/sub",
                "GITEA_ACTIONS": "true",
                "GITHUB_REF": "refs/tags/v1.1.0",
            },
            "commit",
        ),
    ],
)
def test_the_forge_and_the_tag_of_a_pipeline(repo, monkeypatch, env, page):
    (commit,) = repo.release("v1.1.0")
    repo.commit("Later")
    repo.git("remote", "set-url", "origin", "git@host.invalid:o/r.git")
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert [e.url for e in repo.notes().entries] == [
        f"https://host.invalid:8443/sub/o/r/{page}/{commit}"
    ]


def test_lint_reads_gitlabs_merge_request(repo, monkeypatch):
    for name, value in {"IID": "7", "TITLE": "Fuse add", "LABELS": "op,bug"}.items():
        monkeypatch.setenv(f"CI_MERGE_REQUEST_{name}", value)
    result = call(repo, "lint")
    assert (result.exit_code, "[bug][op] Fuse add" in result.stdout) == (0, True)


def test_lint_passes_over_gitlabs_draft_prefix_and_refuses_a_bad_number(repo, monkeypatch):
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "7")
    monkeypatch.setenv("CI_MERGE_REQUEST_TITLE", "Draft: [bug][op] Fuse add")
    assert "Draft" not in call(repo, "lint").stdout
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "x")
    assert "CI_MERGE_REQUEST_IID is no number" in call(repo, "lint").stderr


@pytest.mark.parametrize(
    ("forge", "env", "token"),
    [
        (GITEA, "GITEA_SERVER_URL=a GITEA_TOKEN=a FORGEJO_SERVER_URL=b FORGEJO_TOKEN=b", "b"),
        (GITEA, "GITEA_SERVER_URL=b FORGEJO_TOKEN=public", None),
        (GITEA, "GITEA_ACTIONS=1 GITHUB_SERVER_URL=a GITHUB_TOKEN=a GITEA_SERVER_URL=b", None),
        (GITEA, "GITEA_ACTIONS=1 GITHUB_SERVER_URL=b GITHUB_TOKEN=b", "b"),
        (GITLAB, "CI_SERVER_URL=a CI_JOB_TOKEN=a GITLAB_HOST=b", None),
        (GITLAB, "CI_SERVER_URL=b CI_JOB_TOKEN=b GITLAB_HOST=a GITLAB_TOKEN=a", "b"),
    ],
)
def test_each_token_has_one_server(forge, env, token):
    found = forge.access.token(Project("https://b", "o/r"), dict(x.split("=") for x in env.split()))
    assert (found and found.value) == token


def test_a_servers_variable_loses_its_password_or_is_refused(repo, monkeypatch):
    repo.commit("Work (#1)")
    repo.git("remote", "set-url", "origin", "git@host.invalid:o/r.git")
    monkeypatch.setenv("GITEA_SERVER_URL", "https://dev:SECRET@host.invalid")
    assert "(https://host.invalid/o/r/pulls/1)" in call(repo, "--offline").stdout
    for wrong in ("http://[::1", "http://host.invalid:abc"):
        monkeypatch.setenv("GITEA_SERVER_URL", wrong)
        assert "GITEA_SERVER_URL is no server's address" in call(repo, "--offline").stderr
