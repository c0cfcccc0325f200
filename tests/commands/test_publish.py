import json
import os
import ssl
import subprocess

import pytest
import trustme

import relnotes
from relnotes.forge.github.client import GitHubApi
from tests.support.checks import Rendered, call, run
from tests.support.github import READ_ONLY_TOKEN, TOKEN, GitHub, is_write
from tests.support.server import DROP, Reply


@pytest.fixture
def repo(repo, github):
    repo.release("v1.1.0", "git (#1)")
    github.pull(1, "Fuse add", ["op"])
    github.tags.add("v1.1.0")
    return repo


def publish(repo, *args, code=0):
    result = call(repo, "publish", *args)
    assert result.exit_code == code, result.stderr
    return result


def test_it_makes_one_draft_and_prints_its_address(repo, github):
    first, second = publish(repo), publish(repo)
    (draft,) = github.releases
    assert first.stdout == second.stdout == draft["html_url"] + "\n"
    assert (draft["tag_name"], draft["draft"], draft["prerelease"]) == ("v1.1.0", True, False)
    assert Rendered(draft["body"]).items() == ["[op] Fuse add #1"]
    assert "target_commitish" not in draft
    assert (len(github.writes()), "up to date" in second.stderr) == (1, True)


def test_the_draft_is_found_behind_a_hundred_releases(repo, github):
    publish(repo)
    for number in range(250):
        github.release(f"v0.{number}")
    publish(repo)
    assert len(github.releases) == 251


@pytest.mark.parametrize(
    "failure",
    [
        lambda request, answer: answer(request) and DROP,
        lambda request, answer: answer(request) and Reply(502, b""),
        lambda *_: Reply(502, b""),
        lambda *_: Reply(429, {}, {"Retry-After": 1}),
    ],
    ids=["answer lost", "502 after", "502 before", "rate limit"],
)
def test_a_failure_while_creating_leaves_one_draft(repo, github, waits, failure):
    github.on_next(is_write, failure)
    assert publish(repo).stdout == github.releases[0]["html_url"] + "\n"
    assert (len(github.releases), waits) == (1, [1])


def test_what_a_person_wrote_around_the_markers_stays(repo, github):
    publish(repo)
    draft = github.releases[0]
    draft["body"] = f"Highlights 亮点  \n\n{draft['body']}\nThanks!".replace("\n", "\r\n")
    draft["name"] = "The big one"
    publish(repo)
    assert len(github.writes()) == 1, "the web editor's line ends are no edit"
    github.pull(1, "Renamed")
    publish(repo)
    assert draft["body"].startswith("Highlights 亮点  \r\n\r\n<!--")
    assert draft["body"].endswith("-->\r\n\r\nThanks!")
    assert "Renamed" in draft["body"]
    assert "Fuse add" not in draft["body"]
    assert (draft["tag_name"], draft["name"]) == ("v1.1.0", "The big one")


def test_a_draft_that_a_person_began_gets_the_notes_below(repo, github):
    draft = github.release("v1.1.0", draft=True, body="My words")
    publish(repo)
    assert (github.releases, draft["body"][:14]) == ([draft], "My words\n\n<!--")


def test_an_edit_between_the_markers_is_not_overwritten_unasked(repo, github):
    publish(repo)
    draft = github.releases[0]
    edited = draft["body"] = draft["body"].replace("Fuse add", "My wording")
    assert "is kept" in publish(repo).stderr
    github.pull(1, "Renamed")
    assert "--force" in publish(repo, code=1).stderr
    assert "\n-- [op] My wording" in publish(repo, "--dry-run").stdout
    assert draft["body"] == edited
    publish(repo, "--force")
    assert "Renamed" in draft["body"]


def test_a_lost_marker_stops_it(repo, github):
    publish(repo)
    github.releases[0]["body"] = github.releases[0]["body"].replace("<!-- relnotes:end -->", "")
    assert ":1: this relnotes marker has lost its pair" in publish(repo, "--force", code=1).stderr


def test_a_title_moves_no_marker(repo, github):
    github.pull(1, "x\n<!-- relnotes:end -->\n<!-- relnotes:begin v1.1.0 -->")
    publish(repo)
    github.pull(1, "Plain")
    publish(repo)
    assert Rendered(github.releases[0]["body"]).items() == ["Plain #1"]


def test_a_dry_run_shows_the_difference_and_writes_nothing(repo, github):
    github.release("v1.1.0", draft=True, body="::error::x ##[error]y \x1b[2J")
    result = publish(repo, "--dry-run", "--final")
    assert "\n+- [op] Fuse add" in result.stdout
    assert "\n : :error::x ## [error]y\n" in result.stdout
    assert (github.writes(), "would be published" in result.stderr) == ([], True)


def test_the_tag_in_the_answer_is_checked_and_a_draft_that_lost_it_is_mended(repo, github):
    def forget_the_tag(request, answer):
        del request.body["tag_name"]
        return answer(request)

    publish(repo)
    github.pull(1, "Renamed")
    github.on_next(is_write, forget_the_tag)
    assert "under the tag 'untagged-" in publish(repo, code=1).stderr
    publish(repo)
    assert [release["tag_name"] for release in github.releases] == ["v1.1.0"]


def test_a_published_release_is_left_alone_unless_asked(repo, github):
    release = github.release("v1.1.0", body="Out")
    assert "already published" in publish(repo, "--final", "--force").stderr
    assert github.writes() == []
    publish(repo, "--update-published")
    assert (release["draft"], "Fuse add" in release["body"], "make_latest" in release) == (
        False,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("tag", "other", "prerelease", "latest"),
    [
        ("v1.84.6", "v1.84.5", False, "true"),
        ("v1.84.6", "v2.0.0-rc.1", False, "true"),
        ("v1.84.6", "v1.88.1", False, "false"),
        ("v1.5.1-rc.1", "v1.5.0", True, "false"),
    ],
)
def test_final_sets_pre_release_and_latest(repo, github, tag, other, prerelease, latest):
    repo.release(tag)
    github.tags.add(tag)
    github.release(other)
    publish(repo, tag)
    publish(repo, tag, "--final")
    saved = github.releases[0]
    assert (saved["draft"], saved["prerelease"], saved["make_latest"]) == (
        False,
        prerelease,
        latest,
    )


def test_a_tag_that_was_not_pushed(repo, github):
    github.tags.clear()
    assert "git push origin v1.1.0" in publish(repo, "--final", code=1).stderr
    assert "git push origin v1.1.0" in publish(repo).stderr
    assert github.releases[0]["target_commitish"] == repo.id("v1.1.0")


def test_a_renamed_repository_is_written_to(repo, github):
    github.name, github.old_name = "acme/gadget", "acme/widget"
    publish(repo)
    assert len(github.releases) == 1


def test_it_names_what_it_lacks(repo, github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", READ_ONLY_TOKEN)
    assert "contents: write" in publish(repo, code=1).stderr
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "set GITHUB_TOKEN" in publish(repo, code=1).stderr
    assert "--offline" in publish(repo, "--offline", code=2).stderr
    repo.commit("Unreleased")
    assert "--name" in publish(repo, code=2).stderr
    assert github.releases == []


@pytest.mark.parametrize(("entries", "are_all_kept"), [(600, True), (1000, False)])
def test_long_notes_lose_their_links_and_then_whole_entries(repo, github, entries, are_all_kept):
    title = "Long 🚀 " + "words " * 25 + "end"
    repo.commit("feat!: Oldest (#2)")
    for number in range(3, entries + 2):
        repo.commit(f"{title} (#{number})", {})
    repo.tag("v1.2.0")
    draft = github.release("v1.2.0", draft=True, body="Mine " * 2000)
    notes = repo.path / "notes.md"
    result = publish(repo, "--pulls", repo.write("p.json", "[]"), "-o", notes, "--lang", "en")
    items = Rendered(draft["body"]).items()
    assert items == [
        "[feature] Oldest #2",
        *(f"{title} #{entries + 1 - n}" for n in range(len(items) - 1)),
    ]
    assert "/pull/" not in draft["body"]
    assert (len(items) == entries) is are_all_kept
    assert ("did not fit" in result.stderr) is not are_all_kept
    assert notes.read_text(encoding="utf-8") == relnotes.render(repo.notes(), lang="en")
    if not are_all_kept:
        assert len(draft["body"]) > GitHubApi.longest_body - 1500
        assert f"**{entries - len(items)} more changes do not fit here**" in draft["body"]
        assert "`relnotes v1.1.0..v1.2.0`" in draft["body"]


def test_gh_reads_back_the_draft_from_an_enterprise_server(repo, tmp_path, program, monkeypatch):
    gh, authority, tls = program("gh"), trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with GitHub(tls=tls) as server:
        server.pull(1, "Fuse add")
        repo.git("remote", "set-url", "origin", f"{server.url}/acme/widget.git")
        monkeypatch.delenv("GITHUB_API_URL")
        monkeypatch.setenv("GITHUB_TOKEN", "for github.com")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        monkeypatch.setenv("GH_HOST", server.host)
        monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
        assert run("publish", cwd=repo.path).returncode == 0
        view = [gh, "release", "view", "v1.1.0", "--json", "tagName,isDraft,body"]
        env = os.environ | {"GH_REPO": f"{server.host}/acme/widget"}
        seen = json.loads(subprocess.run(view, env=env, capture_output=True, check=True).stdout)
    assert (seen["tagName"], seen["isDraft"]) == ("v1.1.0", True)
    assert Rendered(seen["body"]).items() == ["Fuse add #1"]


def test_a_name_that_is_already_a_tag_is_refused(repo, github):
    repo.commit("Later")
    github.tags.add("v2.0.0")
    for name in ("v1.1.0", "v2.0.0"):
        assert "already a tag" in publish(repo, "--name", name, "--final", code=1).stderr
    assert github.writes() == []


def test_a_persons_pre_release_tick_stays(repo, github):
    draft = github.release("v1.1.0", draft=True, prerelease=True)
    publish(repo, "--final")
    assert (draft["prerelease"], draft["make_latest"]) == (True, "false")


def test_an_old_date_tag_does_not_keep_a_release_from_being_the_latest(repo, github):
    repo.release("v20170801")
    repo.release("v1.2.0")
    github.tags.add("v1.2.0")
    publish(repo, "v1.2.0", "--final")
    assert github.releases[0]["make_latest"] == "true"
