"""The variables that GitLab CI and Gitea's Actions set."""

import pytest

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
