"""`publish` while people and other runs change the release, and at GitHub's own edges."""

import random

import pytest

from tests.support.checks import call
from tests.support.github import JOB_TOKEN, TOKEN, is_write
from tests.support.server import DROP, Reply

LIMITED = Reply(403, {"message": "secondary rate limit"}, {"Retry-After": 2})
END = "<!-- relnotes:end -->"


@pytest.fixture
def repo(repo, github, waits):
    repo.release("v1.1.0", "git (#1)")
    github.pull(1, "Fuse add")
    github.tags.add("v1.1.0")
    return repo


@pytest.fixture
def draft(repo, github):
    """A draft whose notes are out of date."""
    call(repo, "publish")
    github.pull(1, "Renamed")
    return github.releases[0]


def asks_for_the_tag(request):
    return "/git/ref/" in request.path


@pytest.mark.parametrize("moment", [is_write, asks_for_the_tag])
def test_words_typed_during_a_wait_stay(repo, github, draft, moment):
    github.on_next(moment, lambda *_: draft.update(body=f"Mine\n{draft['body']}") or LIMITED)
    call(repo, "publish")
    assert draft["body"].startswith("Mine\n")
    assert "Renamed" in draft["body"]


def test_a_draft_begun_during_a_wait_is_used(repo, github):
    github.on_next(is_write, lambda *_: github.release("v1.1.0", draft=True, body="Mine") and DROP)
    call(repo, "publish")
    (draft,) = github.releases
    assert draft["body"].startswith("Mine\n\n<!--")


def test_force_does_not_cover_an_edit_made_during_the_wait(repo, github, draft):
    edited = draft["body"].replace("Fuse add", "Mine")
    github.on_next(is_write, lambda *_: draft.update(body=edited) or LIMITED)
    assert call(repo, "publish", "--force").exit_code == 1
    assert draft["body"] == edited


@pytest.mark.parametrize("immutable", [False, True])
def test_a_release_published_during_the_wait_is_left_alone(repo, github, draft, immutable):
    github.on_next(is_write, lambda *_: draft.update(draft=False, immutable=immutable) or LIMITED)
    assert "already published" in call(repo, "publish").stderr
    assert draft["draft"] is False


def test_a_release_published_at_the_last_moment_stays_published(repo, github, draft):
    github.on_next(is_write, lambda request, answer: draft.update(draft=False) or answer(request))
    assert "was published while" in call(repo, "publish").stderr
    assert draft["draft"] is False


def test_a_lost_answer_is_reported_as_what_was_done(repo, github, draft):
    github.on_next(is_write, lambda request, answer: answer(request) and DROP)
    assert "the release is published" in call(repo, "publish", "--final").stderr
    assert len(github.writes()) == 2


def test_the_later_of_two_runs_removes_its_own_draft(repo, github):
    github.on_next(is_write, lambda request, answer: answer(request) and answer(request))
    result = call(repo, "publish")
    assert [release["id"] for release in github.releases] == [1]
    assert result.stdout == github.releases[0]["html_url"] + "\n"


@pytest.mark.parametrize(
    ("delete", "drafts"),
    [
        (lambda request, answer: answer(request) and DROP, 1),
        (lambda *_: Reply(403, {"message": "No"}), 2),
    ],
)
def test_the_kept_draft_is_printed_when_removing_the_other_fails(repo, github, delete, drafts):
    def race(request, answer):
        answer(request)
        github.on_next(is_write, delete)
        return answer(request)

    github.on_next(is_write, race)
    result = call(repo, "publish")
    assert result.stdout == github.releases[-1]["html_url"] + "\n"
    assert len(github.releases) == drafts
    assert ("another draft" in result.stderr) is (drafts == 2)


def test_a_release_that_cannot_be_read_again_names_its_permission(repo, github, draft):
    github.on_next(lambda request: "/releases/" in request.path, lambda *_: Reply(403, {}))
    assert "contents: write" in call(repo, "publish").stderr


def test_a_second_draft_that_was_touched_stays(repo, github):
    def race(request, answer):
        answer(request)
        reply = answer(request)
        reply.body = dict(reply.body)
        github.releases[0]["name"] = "Mine"
        return reply

    github.on_next(is_write, race)
    assert "another draft" in call(repo, "publish").stderr
    assert len(github.releases) == 2


def test_of_two_drafts_the_one_with_a_persons_words_is_published(repo, github, draft):
    written = github.release("v1.1.0", draft=True, body=f"Mine\n{draft['body']}")
    assert draft["html_url"] in call(repo, "publish", "--final").stderr
    assert (written["draft"], draft["draft"]) == (False, True)


def test_a_draft_beside_the_published_release_is_named(repo, github, draft):
    github.release("v1.1.0")
    assert f"left alone: {draft['html_url']}" in call(repo, "publish").stderr


@pytest.mark.parametrize(("tag", "says"), [("v1.1.0", "already published"), ("v0", "is created")])
def test_the_list_ends_after_a_thousand_releases(repo, github, tag, says):
    github.release(tag)
    for number in range(1000):
        github.release(f"v0.{number}")
    assert says in call(repo, "publish").stderr


def test_an_immutable_release_is_named_and_its_notes_still_change(repo, github):
    github.has_immutable_releases = True
    assert "no file can be attached" in call(repo, "publish", "--final").stderr
    github.pull(1, "Renamed")
    call(repo, "publish", "--update-published")
    assert "Renamed" in github.releases[0]["body"]


@pytest.mark.parametrize(
    ("token", "flag", "is_said"),
    [(JOB_TOKEN, "--final", True), (JOB_TOKEN, "--force", False), (TOKEN, "--final", False)],
)
def test_a_jobs_token_starts_no_workflow(repo, monkeypatch, token, flag, is_said):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_TOKEN", token)
    result = call(repo, "publish", "--strict", flag)
    assert result.exit_code == 0
    assert ("starts no `on: release` workflow" in result.stderr) is is_said


class Person:
    """Edits the releases at random, and remembers what must stay."""

    def __init__(self, github, chance):
        self.github, self.chance = github, chance
        self.words, self.published = [], []

    def act(self):
        word = f"word{len(self.words)}."
        self.words.append(word)
        if not self.github.releases or self.chance.random() < 0.1:
            self.github.release("v2.0.0", draft=True, body=word)
            return
        release = self.chance.choice(self.github.releases)
        body = release["body"]
        edits = [f"{word}\r\n{body}", f"{body}\n{word}"] * 3
        if END in body:
            edits.append(body.replace(END, f"{word}\n{END}"))
        release["body"] = self.chance.choice(edits)
        if self.chance.random() < 0.1 and not self.published:
            release["draft"] = False
            self.published.append(release)

    def act_during_a_fault(self, request, answer):
        if self.chance.random() > (0.5 if is_write(request) else 0.1):
            return answer(request)
        fault = self.chance.choice([LIMITED, DROP, Reply(502, b"")])
        if fault is not LIMITED and self.chance.random() < 0.5:
            answer(request)
        self.act()
        return fault


@pytest.mark.parametrize("seed", range(8))
def test_no_word_is_lost_from_a_draft(repo, github, seed):
    chance = random.Random(seed)
    person = Person(github, chance)
    for number in range(2, 8):
        if number == 2 or chance.random() < 0.7:
            repo.commit(f"git (#{number})")
            github.pull(number)
        if chance.random() < 0.5:
            person.act()
        github.overrides = [person.act_during_a_fault] * 99
        flags = chance.choice([[], [], ["--update-published"], ["--dry-run"]])
        result = call(repo, "publish", "--name", "v2.0.0", *flags)
        stored = "".join(release["body"] for release in github.releases)
        assert [word for word in person.words if word not in stored] == []
        assert not any(release["draft"] for release in person.published)
        assert result.exit_code == 0 or "error: " in result.stderr
