"""Where the API is, and that a token goes only to the host that it is for."""

import os

import pytest

import relnotes
from relnotes.forge.github.tokens import find_endpoints, find_token
from relnotes.forge.remotes import parse_remote
from tests.support.checks import call, needs_posix, titles
from tests.support.github import TOKEN, GitHub
from tests.support.server import Reply, Server, closed_port

PUBLIC, CORP = "https://api.github.com", "https://git.corp.invalid"
ON_CORP = {"GITHUB_SERVER_URL": CORP}
ON_PUBLIC = {"GITHUB_SERVER_URL": "https://github.com", "GITHUB_API_URL": PUBLIC}
GH_FOR_CORP = {"GH_HOST": "git.corp.invalid"}


@pytest.mark.parametrize(
    ("server", "environ", "rest", "token"),
    [
        ("https://github.com", {}, PUBLIC, "plain"),
        ("http://github.com", {}, PUBLIC, "plain"),
        ("https://github.com", ON_CORP, PUBLIC, None),
        ("https://github.com.invalid", {}, "https://github.com.invalid/api/v3", None),
        (CORP, {}, f"{CORP}/api/v3", None),
        (CORP, ON_PUBLIC, f"{CORP}/api/v3", None),
        (CORP, ON_CORP, f"{CORP}/api/v3", "plain"),
        ("http://git.corp.invalid", ON_CORP, f"{CORP}/api/v3", "plain"),
        (CORP, GH_FOR_CORP, f"{CORP}/api/v3", "corp"),
        ("http://git.corp.invalid", GH_FOR_CORP, "http://git.corp.invalid/api/v3", None),
        ("https://x.ghe.com", {}, "https://api.x.ghe.com", None),
        ("https://x.ghe.com", {"GH_HOST": "x.ghe.com"}, "https://api.x.ghe.com", "plain"),
    ],
)
def test_addresses_and_tokens(server, environ, rest, token):
    environ = {"GITHUB_TOKEN": "plain", "GH_ENTERPRISE_TOKEN": "corp", "PATH": "", **environ}
    endpoints = find_endpoints(parse_remote(f"{server}/o/r"), environ)
    assert endpoints.rest == rest
    assert endpoints.graphql == rest.replace("/api/v3", "/api") + "/graphql"
    assert find_token(endpoints, environ) == token


@pytest.fixture
def repo(repo, github):
    repo.commit("git (#1)")
    github.pull(1)
    return repo


@pytest.mark.parametrize("by", ["config", "remote"])
def test_a_repository_cannot_send_the_token_elsewhere(repo, github, monkeypatch, by):
    monkeypatch.setenv("GITHUB_SERVER_URL", github.url)
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    with GitHub() as other:
        if by == "config":
            repo.write(".relnotes.yml", f"repo: {other.url}/acme/widget")
        else:
            repo.git("remote", "add", "upstream", f"{other.url}/acme/widget")
        repo.online()
    assert {request.headers.get("authorization") for request in other.requests} == {None}


@pytest.mark.parametrize("header", ["Location", "Link"])
def test_a_redirect_or_a_next_page_on_another_host_is_not_followed(repo, github, header):
    with GitHub() as other:
        link = other.url if header == "Location" else f'<{other.url}>; rel="next"'
        github.overrides = [None, Reply(307 if header == "Location" else 200, [], {header: link})]
        result = call(repo, "publish", "--name", "v2.0")
    assert (result.exit_code, other.requests) == (1, [])
    assert "another host" in result.stderr


@needs_posix
def test_gh_gives_the_token_and_is_shown_no_other(repo, anonymous, tmp_path, monkeypatch):
    gh = tmp_path / "bin" / "gh"
    gh.parent.mkdir()
    expected = f"auth token --hostname={anonymous.host}"
    gh.write_text(f'#!/bin/sh\n[ "$*$GH_ENTERPRISE_TOKEN" = "{expected}" ] && echo {TOKEN}\n')
    gh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{gh.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "for another host")
    repo.online()
    assert anonymous.requests[0].headers["authorization"] == f"Bearer {TOKEN}"


@pytest.mark.parametrize(
    ("token", "code"), [(f" {TOKEN}\r\n", 0), ("SECRET\nx", 2), ("SECRET密", 2)]
)
def test_a_pasted_token_is_trimmed_and_a_broken_one_is_not_echoed(repo, monkeypatch, token, code):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    assert call(repo, "--strict").exit_code == code


def test_the_token_is_in_no_file(repo, cache_dir):
    text = relnotes.render(repo.online(), "json")
    assert [b"SECRET" in path.read_bytes() for path in cache_dir.iterdir()] == [False]
    assert "SECRET" not in text


def test_a_proxy_is_used(repo, github, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", closed_port())
    with Server(github.answer) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert titles(repo.online()) == ["PR 1"]


def test_a_broken_proxy_setting_is_a_warning_without_its_password(repo, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "gopher://me:SECRET@127.0.0.1:1")
    result = call(repo)
    assert (result.exit_code, "HTTPS_PROXY" in result.stderr) == (0, True)
