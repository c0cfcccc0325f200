"""What every forge must do, against its stand-in."""

import json

import pytest

from relnotes.forge.api import Comment
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace
from tests.support.checks import call, labels, prs, titles
from tests.support.github import READ_ONLY_TOKEN, TOKEN, GitHub, is_write
from tests.support.other_forges import Gitea, Gitee, GitLab
from tests.support.server import DROP, Reply

FORGES = {
    "github": (GitHub, "acme/widget", "GITHUB_SERVER_URL", "{title} (#{n})"),
    "gitea": (Gitea, "acme/widget", "GITEA_SERVER_URL", "{title} (!{n})"),
    "gitee": (Gitee, "acme/widget", "GITEE_SERVER_URL", "!{n} {title}"),
    "gitlab": (
        GitLab,
        "acme/group/widget",
        "GITLAB_HOST",
        "{title}\n\nSee merge request acme/group/widget!{n}",
    ),
}


@pytest.fixture(params=FORGES)
def forge(request, repo, monkeypatch, waits):
    kind, name, variable, message = FORGES[request.param]
    with kind(name) as server:
        server.kind, server.variable = request.param, variable
        server.home = server.url + getattr(server, "sub_path", "")
        monkeypatch.setenv(variable, server.home)
        monkeypatch.setenv(f"{request.param.upper()}_TOKEN", TOKEN)
        repo.git("remote", "set-url", "origin", f"{server.home}/{name}.git")

        def land(n, **details):
            repo.commit(message.format(title="git", n=n), {})
            server.pull(n, **details)

        server.land = land
        yield server


def notes(repo, **options):
    return repo.notes(offline=False, guess="off", **options)


def test_pr_data_links_and_the_cache(repo, forge):
    forge.land(1, labels=["op"], body="BREAKING CHANGE: x")
    forge.land(2, merged=False)
    forge.land(3)
    del forge.pulls[3]
    release = notes(repo)
    entry = release.entries[-1]
    assert (titles(release), labels(entry), entry.author, entry.note) == (
        ["git", "git", "PR 1"],
        {"op": "forge"},
        "dev-a",
        "x",
    )
    assert entry.url.startswith(f"{forge.home}/{forge.name}/")
    assert "no merged PR" in release.warnings[0]
    forge.requests.clear()
    assert (notes(repo), forge.requests) == (release, [])


def test_many_prs_take_few_requests(repo, forge):
    for number in range(1, 231):
        forge.land(number)
    assert titles(notes(repo)) == [f"PR {number}" for number in range(230, 0, -1)]
    assert len(forge.requests) <= 5


@pytest.mark.parametrize("squashes", [1, 8])
def test_commits_with_no_number(repo, forge, squashes):
    for number in range(1, squashes + 1):
        forge.pull(number, commits=[repo.commit(f"squash {number}")])
    found = [None] * squashes if forge.kind == "gitee" else list(range(squashes, 0, -1))
    assert prs(notes(repo)) == found
    assert len(forge.requests) == 1 or forge.kind in ("gitea", "gitee")


@pytest.mark.parametrize("override", [Reply(502, b""), DROP, Reply(429, {}, {"Retry-After": 2})])
def test_a_transient_error(repo, forge, waits, override):
    forge.land(1)
    forge.overrides = [override]
    assert (titles(notes(repo, strict=True)), len(waits)) == (["PR 1"], 1)


@pytest.mark.parametrize(
    "override", [Reply(502, b""), Reply(401, {}), Reply(404, {}), Reply(200, b"<html>")]
)
def test_a_lasting_error_is_a_warning_and_is_not_cached(repo, forge, override):
    forge.land(1)
    forge.overrides = [override] * 50
    assert "could not be fetched" in notes(repo).warnings[0]
    forge.overrides = []
    assert titles(notes(repo)) == ["PR 1"]


def test_publish(repo, forge):
    forge.land(1)
    repo.tag("v1.1.0")
    forge.tags.add("v1.1.0")
    first = call(repo, "publish")
    if forge.kind in ("gitlab", "gitee"):
        assert (first.exit_code, "--final" in first.stderr, forge.releases) == (1, True, [])
    else:
        assert forge.releases[0]["draft"] is True
    assert call(repo, "publish", "--final").stdout.startswith(forge.url)
    (release,) = forge.releases
    release.update(body=f"Mine\n\n{release['body']}", name="Named")
    for number in range(130):
        forge.release(f"v0.{number}")
    forge.pull(1, "Renamed")
    assert "left alone" in call(repo, "publish", "--final").stderr
    assert call(repo, "publish", "--update-published").exit_code == 0
    assert (release["body"][:4], "Renamed" in release["body"], release["name"]) == (
        "Mine",
        True,
        "Named",
    )
    assert (release["draft"], len(forge.releases)) == (False, 131)


@pytest.fixture
def tagged(repo, forge):
    forge.land(1)
    repo.tag("v1.1.0")
    forge.tags.add("v1.1.0")


@pytest.mark.parametrize("fault", [Reply(502, b""), DROP, Reply(429, {}, {"Retry-After": 60})])
def test_words_typed_during_a_retry_stay(repo, forge, tagged, fault):
    release = forge.release("v1.1.0", body="Out")
    forge.on_next(is_write, lambda *_: release.update(body="Out, typed") or fault)
    assert call(repo, "publish", "--update-published").exit_code == 0
    assert release["body"].startswith("Out, typed\n\n<!-- relnotes:begin")


def test_a_release_that_another_run_created_first_is_found(repo, forge, tagged):
    def create_first(request, answer):
        forge.release("v1.1.0", body="Theirs")
        return answer(request)

    forge.on_next(is_write, create_first)
    assert "already published" in call(repo, "publish", "--final").stderr
    assert [release["body"] for release in forge.releases] == ["Theirs"]


@pytest.mark.parametrize("body", [{}, None, ""])
def test_a_list_of_releases_that_is_no_list_is_not_taken_for_empty(repo, forge, tagged, body):
    forge.on_next(lambda request: request.path.endswith("/releases"), lambda *_: Reply(200, body))
    assert "does not answer like" in call(repo, "publish", "--final").stderr
    assert forge.writes() == []


@pytest.mark.parametrize("status", [401, 403, 404, 422, 429, 500])
def test_a_refusal_shows_the_servers_words_without_the_token(repo, forge, tagged, status):
    refusal = Reply(status, {"message": f"Archived, {TOKEN.replace('-', '%2D')}"})
    forge.overrides = [lambda request, answer: refusal if is_write(request) else answer(request)]
    forge.overrides *= 99
    assert "(Archived, ***)" in call(repo, "publish", "--final").stderr.splitlines()[-1]


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
@pytest.mark.parametrize(("typed", "is_on_mysql"), [(20_000, True), (22_000, False)])
def test_giteas_limit_is_in_bytes_unless_it_holds_more(repo, forge, typed, is_on_mysql):
    for number in range(1, 41):
        forge.land(number, title="修复" * 40)
    forge.is_on_mysql = is_on_mysql
    draft = forge.release("v1.1.0", draft=True, body="字" * typed)
    result = call(repo, "publish", "--name", "v1.1.0")
    assert result.exit_code == 0
    assert ("did not fit the limit of 65,535 bytes" in result.stderr) is is_on_mysql
    assert draft["body"].startswith("字" * typed + "\n\n<!--")


@pytest.mark.parametrize("forge", ["gitea"], indirect=True)
def test_written_notes_lose_a_fold_to_giteas_limit(repo, forge):
    forge.land(1)
    text = f"---\nrest: omit\n---\nIn view.\n# Inner <!-- fold -->\n- {'字' * 22_000} #1\n"
    repo.write(".relnotes/v1.1.0.md", text)
    result = call(repo, "publish", "--name", "v1.1.0")
    assert "1 entry did not fit the limit of 65,535 bytes" in result.stderr
    assert "In view." in forge.releases[0]["body"]


def test_a_token_that_cannot_write(repo, forge, monkeypatch):
    monkeypatch.setenv(f"{forge.kind.upper()}_TOKEN", READ_ONLY_TOKEN)
    pulls = repo.write("p.json", "[]")
    result = call(repo, "publish", "--final", "--name", "v2.0", "--pulls", pulls)
    assert (result.exit_code, "write" in result.stderr) == (1, True)


def test_the_config_names_the_forge_but_gets_no_token(repo, forge, monkeypatch):
    forge.land(1)
    monkeypatch.delenv(forge.variable)
    repo.write(
        ".relnotes.yml", f"forge: {forge.kind}" + f" {forge.home}" * (forge.kind == "gitlab")
    )
    assert titles(notes(repo)) == ["PR 1"]
    assert "SECRET" not in json.dumps([request.headers for request in forge.requests])


def test_a_digest_reads_an_issue_and_every_page_of_comments(repo, forge):
    roster = "".join(f"- [ ] @dev-{n}\n" for n in range(151))
    forge.issue = {"title": "2024.09.09~2024.09.23", "body": roster}
    forge.comments = [
        {"user": {"login": f"dev-{n}"}, "body": "### Done\nWork", "created_at": "t"}
        for n in range(150)
    ]
    digest = json.loads(call(repo, "digest", "--issue", "#1", "--format", "json").stdout)
    assert digest["findings"]["not_reported"] == ["dev-150"]
    assert "there is no issue 2" in call(repo, "digest", "--issue", 2).stderr


def test_an_open_pr_and_an_issues_comments(repo, forge):
    forge.pull(7, "Open one", merged=False)
    assert "Open one" in call(repo, "lint", "--pr", 7).stdout
    forge.comments = [
        {"user": {"login": "dev-a"}, "body": str(n), "created_at": "t"} for n in range(150)
    ]
    with open_workspace({"repo_dir": repo.path}, Reporter()) as space:
        assert space.forge().comments("1") == [Comment("dev-a", str(n)) for n in range(150)]


@pytest.mark.parametrize("forge", ["github", "gitea"], indirect=True)
def test_it_says_where_pushing_the_tag_would_publish_the_draft(repo, forge):
    forge.land(1)
    before_the_tag = call(repo, "publish", "--name", "v1.1.0", "--strict")
    repo.tag("v1.1.0")
    before_the_push = call(repo, "publish")
    for result in (before_the_tag, before_the_push):
        assert result.exit_code == 0
        assert result.stderr.count("will make this draft public") == (forge.kind == "gitea")


@pytest.mark.parametrize("forge", ["gitea", "gitee", "gitlab"], indirect=True)
def test_a_refused_token_is_not_taken_for_one_without_access(repo, forge):
    forge.land(1)
    forge.overrides = [Reply(401, {})] * 50
    assert f"{forge.kind.upper()}_TOKEN is still valid" in notes(repo).warnings[0]
