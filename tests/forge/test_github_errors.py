import os
import socket
import subprocess
import sys
import threading
import time

import pytest

from relnotes import RelnotesError
from relnotes.net import transport
from tests.support.checks import call, titles
from tests.support.github import TOKEN
from tests.support.server import DROP, Reply, Server, closed_port

SECONDARY = {"message": "You have exceeded a secondary rate limit"}
BAD_GATEWAY = Reply(502, b"<html>")


@pytest.fixture
def repo(repo, github):
    for number in (1, 2):
        repo.commit(f"git {number} (#{number})")
        github.pull(number)
    return repo


def spent(seconds):
    def reply(*_):
        limit = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}
        return Reply(200, {"errors": [{"type": "RATE_LIMITED"}]}, limit)

    return reply


@pytest.mark.parametrize(
    ("override", "seconds"),
    [
        (Reply(403, SECONDARY, {"Retry-After": 7}), 7),
        (Reply(429, b"", {"Retry-After": 3}), 3),
        (Reply(403, SECONDARY), 60),
        (Reply(200, {"errors": [{"type": "RATE_LIMIT"}]}, {"x-ratelimit-remaining": 9}), 60),
        (Reply(200, {"errors": [SECONDARY]}, {"Retry-After": 2}), 2),
        (spent(30), 30),
        (BAD_GATEWAY, 1),
        (DROP, 1),
    ],
)
def test_it_waits_as_asked_shows_it_and_goes_on(repo, github, waits, override, seconds):
    github.overrides = [override]
    result = call(repo, "--strict")
    assert (result.exit_code, "PR 1" in result.stdout) == (0, True)
    assert waits == [pytest.approx(seconds, abs=1)]
    assert "trying again in" in result.stderr


def test_a_wait_past_the_bound_is_not_begun_and_what_was_fetched_is_kept(repo, github, waits):
    for number in range(3, 61):
        repo.commit(f"x (#{number})", {})
        github.pull(number)
    github.overrides = [None, spent(1800)]
    release = repo.online()
    assert (sum(title.startswith("PR") for title in titles(release)), waits) == (50, [])
    assert "for 10 changes" in release.warnings[0]
    assert "try again in 30 minutes" in release.warnings[0]
    assert repo.online().warnings == ()
    assert github.requests[-1].body["query"].count("issueOrPullRequest") == 10


def test_the_bound_can_be_set(repo, github, waits, monkeypatch):
    monkeypatch.setenv("RELNOTES_MAX_WAIT", "4000")
    github.overrides = [spent(1800)]
    assert (repo.online().warnings, len(waits)) == ((), 1)


def test_a_heavy_query_is_halved(repo, github, waits):
    def too_heavy(request, answer):
        return BAD_GATEWAY if request.body["query"].count("number:") > 15 else answer(request)

    for number in range(3, 41):
        repo.commit(f"x (#{number})", {})
        github.pull(number)
    github.overrides = [too_heavy] * 20
    assert repo.online().warnings == ()
    assert [r.body["query"].count("number:") for r in github.requests] == [
        40,
        25,
        12,
        24,
        12,
        16,
        12,
        4,
    ]


@pytest.mark.parametrize("path", [["repository", "n1"], ["repository", "n1", "labels"], None])
def test_the_missing_part_of_an_answer_is_asked_for_again(repo, github, waits, path):
    def partial(request, answer):
        reply = answer(request)
        nodes = reply.body["data"]["repository"]
        nodes["n1"] = {**nodes["n1"], "labels": None} if path and path[2:] else None
        reply.body["errors"] = [{"type": "RESOURCE_LIMITS_EXCEEDED", "path": path}]
        return reply

    github.pull(1, labels=["op"])
    github.overrides = [partial]
    release = repo.online()
    assert (release.entries[1].section, release.warnings) == ("op", ())


def test_a_refusal_is_not_retried_or_cached_as_no_such_pr(repo, github, waits):
    github.forbidden.add(1)
    release = repo.online()
    assert (titles(release), len(github.requests)) == (["PR 2", "git 1"], 1)
    assert "pull-requests: read" in release.warnings[0]
    github.forbidden.clear()
    assert titles(repo.online()) == ["PR 2", "PR 1"]


@pytest.mark.parametrize(
    ("override", "says", "most_requests"),
    [
        (BAD_GATEWAY, "answered 502", 6),
        (DROP, "dropped the connection", 6),
        (Reply(429, {}, {"Retry-After": 0}), "rate limit", 5),
        (Reply(401, {}), "rejects the token", 1),
        (Reply(403, {"message": f"Refused {TOKEN}"}), "Refused ***", 1),
        (Reply(200, b"<html>Log in to the Wi-Fi"), "does not answer like GitHub", 1),
        (Reply(200, ["?"]), "does not answer like GitHub", 1),
    ],
)
def test_when_every_call_fails_the_notes_come_from_git(
    repo, github, waits, override, says, most_requests
):
    github.overrides = [override] * 100
    result = call(repo)
    assert (result.exit_code, "git 1" in result.stdout) == (0, True)
    assert "warning: PR labels and titles could not be fetched for 2 changes" in result.stderr
    assert says in result.stderr
    assert len(github.requests) <= most_requests
    assert call(repo, "--strict").exit_code == 1
    assert call(repo, "publish", "--name", "v2.0").exit_code == 1
    assert github.writes() == []


def test_with_no_network_there_is_no_waiting(repo, waits, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", closed_port())
    release = repo.online()
    assert (titles(release), waits) == (["git 2", "git 1"], [])
    assert "cannot reach 127.0.0.1" in release.warnings[0]
    with pytest.raises(RelnotesError, match="cannot reach"):
        repo.online(strict=True)


def test_a_name_server_that_never_answers(repo, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(transport, "CONNECT_SECONDS", 0.05)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: over.wait() and [])
    assert "no connection in time" in repo.online().warnings[0]
    over.set()


def test_an_answer_that_never_comes(repo, github, waits, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(transport, "ANSWER_SECONDS", 0.05)
    github.overrides = [lambda *_: over.wait() and DROP] * 100
    assert "did not answer in time" in repo.online().warnings[0]
    over.set()


def test_the_hourly_limit_without_a_token_gives_a_hint(repo, anonymous, waits):
    anonymous.anonymous_left = 1
    release = repo.online()
    assert (titles(release), waits) == (["PR 2", "git 1"], [])
    assert "is reached (API rate limit exceeded); set GITHUB_TOKEN" in release.warnings[0]


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not(repo):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "relnotes"]
    subprocess.run(command, cwd=repo.path, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"#] 2/2" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert "\r" not in call(repo, "--refresh").stderr


def test_a_server_of_another_kind_is_a_named_cause(repo, monkeypatch):
    with Server(lambda _: Reply(404, {})) as server:
        repo.git("remote", "set-url", "origin", f"{server.url}/acme/widget")
        monkeypatch.delenv("GITHUB_API_URL", raising=False)
        assert "say so in the config's `forge`" in call(repo).stderr
