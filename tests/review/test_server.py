"""The review server over real HTTP: its files, undo, jobs and guards."""

import json
import os
import shlex
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest

from relnotes import render
from relnotes.drafting.command import CommandWriter
from relnotes.reporter import Reporter
from relnotes.review.jobs import Jobs
from relnotes.review.routes import make_app
from relnotes.review.server import listen, open_server
from relnotes.review.session import Session
from relnotes.review.source import Source
from tests.support.checks import needs_posix
from tests.support.review_server import ReviewServer, Tab

NOTES = """---
rest: fold
---
# Features

- Adds apples (#1)
- Adds pears (#2)

# Fixes

- Mends plums (#3)
"""
PO = 'msgid "Adds apples"\nmsgstr "新增苹果"\n'


@pytest.fixture
def folder(repo):
    repo.release("v1.1.0", "feat: add apples (#1)", "feat: add pears (#2)", "fix: mend plums (#3)")
    (repo.path / ".relnotes").mkdir()
    return repo.path / ".relnotes"


@pytest.fixture
def notes(folder):
    path = folder / "v1.1.0.en.md"
    path.write_text(NOTES)
    return path


@pytest.fixture
def po(folder):
    path = folder / "v1.1.0.zh.po"
    path.write_text(PO, "utf-8")
    return path


@pytest.fixture
def serve(repo):
    """Start a server in a thread, and return its address."""
    servers = []

    def start(range_=None, writer=None):
        source = Source({"repo_dir": repo.path, "offline": True}, range_, Reporter())
        session = Session(source, writer and writer.name)
        with listen(0) as listener:
            server, address = open_server(make_app(session, Jobs(session, writer, None)), listener)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        servers.append((server, source))
        return address

    yield start
    for server, source in servers:
        server.shutdown()
        source.close()


@pytest.fixture
def command(repo):
    servers = []

    def start(*arguments):
        servers.append(ReviewServer(repo.path, *arguments))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.end()


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def python(code):
    return shlex.join([sys.executable, "-c", code])


def writer(code):
    return CommandWriter(python(code), os.environ)


def message(response):
    return response.json()["error"]["message"]


class TestState:
    def test_a_row_has_its_citations_and_translation(self, notes, po, serve):
        row = Tab(serve()).row("Adds apples")
        assert row["cites"] == ["1"]
        assert row["translations"]["zh"]["text"] == "新增苹果"

    def test_a_text_editors_rewording_outdates_the_translation(self, notes, po, serve):
        tab = Tab(serve())
        tab.act("translate", row=tab.row_id("Mends plums"), language="zh", text="修复李子")
        tab.act("translate", row=tab.row_id("Fixes"), language="zh", text="修复")
        edit(notes, "Mends plums", "Fruit is whole")
        edit(notes, "Fixes", "Small fixes")
        tab.poll()
        shown = {text: tab.row(text)["translations"]["zh"] for text in tab.texts()[2:]}
        assert {text: (t["state"], t["text"], t["previous"]) for text, t in shown.items()} == {
            "Adds pears": ("missing", "", None),
            "Small fixes": ("outdated", "修复", "Fixes"),
            "Fruit is whole": ("outdated", "修复李子", "Mends plums"),
        }

    def test_a_poll_without_news_is_empty(self, notes, serve):
        tab = Tab(serve())
        revision = tab.state["revision"]
        assert tab.get("state", since=revision) == {"revision": revision, "unchanged": True}

    def test_an_action_sends_only_what_differs(self, notes, serve):
        news = Tab(serve()).reword("Adds pears", "Pears").json()
        assert [row["text"] for row in news["rows"].values()] == ["Pears"]
        assert news["changes"] == {}

    def test_the_preview_is_what_the_command_prints(self, repo, notes, po, serve):
        tab = Tab(serve())
        tab.act("labels", changes=["1"], add=["bug"], remove=[])
        tab.act("delete", rows=[tab.row_id("Adds pears")])
        assert tab.get("preview", lang="zh")["markdown"] == render(repo.notes(lang="zh"))

    def test_a_label_edit_shows(self, notes, serve):
        tab = Tab(serve())
        tab.act("labels", changes=["1"], add=["fruit"], remove=[])
        assert {"name": "fruit", "origin": "edited"} in tab.state["changes"]["1"]["labels"]

    def test_warnings_follow_an_action(self, notes, serve):
        tab = Tab(serve())
        tab.reword("Adds pears", "Unlike #99, adds pears")
        tab.wait_for(lambda state: any("#99" in text for text in state["warnings"]))

    def test_a_hidden_change_says_so(self, folder, notes, serve):
        (folder / "v1.1.0.yml").write_text("2: {hide: true}\n")
        tab = Tab(serve())
        assert tab.state["changes"]["2"]["state"] == "hidden"
        assert tab.get("left-out", q="PEARS")["order"] == ["2"]

    def test_paths_are_searched(self, repo, folder, serve):
        repo.commit("Add a guide (#4)", files=["docs/Guide.md"])
        tab = Tab(serve())
        assert tab.get("search", path="guide") == {"keys": ["4"]}
        assert tab.get("change/4")["paths"] == ["docs/Guide.md"]

    def test_a_new_commit_appears(self, repo, folder, serve):
        repo.commit("Add figs (#4)")
        tab = Tab(serve())
        repo.commit("Add dates (#5)")
        repo.git("status")
        assert tab.poll()["change_order"] == ["5", "4"]

    def test_a_commit_after_the_tag_does_not_turn_the_page(self, repo, notes, serve):
        tab = Tab(serve())
        repo.commit("Add the notes")
        repo.git("status")
        assert tab.poll()["version"] == "v1.1.0"

    def test_a_new_base_collects_again(self, repo, folder, serve):
        repo.release("v1.2.0", "Add figs (#4)")
        tab = Tab(serve())
        (folder / "v1.2.0.yml").write_text("base: v1.0.0\n")
        assert tab.poll()["change_order"] == ["4", "3", "2", "1"]

    def test_a_reverted_change_is_brought_back(self, repo, folder, serve):
        repo.revert(repo.commit("Add figs (#4)"))
        tab = Tab(serve())
        tab.act("show", changes=["4"])
        assert tab.state["changes"]["4"]["state"] == "listed"


class TestFiles:
    @pytest.mark.parametrize("codec", ["utf-8", "utf-16-be"])
    def test_all_other_bytes_stay(self, notes, serve, codec):
        text = "\ufeff" + NOTES.replace("\n", "\r\n")
        notes.write_bytes(text.encode(codec))
        Tab(serve()).reword("Adds pears", "Pears")
        assert notes.read_bytes() == text.replace("Adds pears", "Pears").encode(codec)

    def test_an_outside_edit_is_kept_by_an_action_that_has_not_seen_it(self, notes, serve):
        tab = Tab(serve())
        edit(notes, "plums", "limes")
        tab.reword("Adds pears", "Pears")
        assert tab.texts() == ["Features", "Adds apples", "Pears", "Fixes", "Mends limes"]

    def test_a_second_tab_cannot_overwrite_what_it_has_not_seen(self, notes, serve):
        address = serve()
        first, second = Tab(address), Tab(address)
        first.reword("Adds pears", "Mine")
        assert second.reword("Adds pears", "Theirs").json()["error"]["stale"]
        assert "- Mine (#2)" in notes.read_text()

    def test_two_servers_lose_nothing(self, notes, serve):
        def count_up(tab, text):
            for number in range(10):
                tab.reword(text, f"{text} {number}").raise_for_status()
                text = f"{text} {number}"

        with ThreadPoolExecutor() as pool:
            list(pool.map(count_up, [Tab(serve()), Tab(serve())], ["Adds apples", "Adds pears"]))
        assert notes.read_text().count(" 0 1 2 3 4 5 6 7 8 9 ") == 2

    def test_a_broken_file_is_shown_and_left_alone(self, notes, serve):
        tab = Tab(serve())
        edit(notes, "rest: fold", "rest: flod")
        assert tab.poll()["error"]["line"] == 2
        assert tab.reword("Adds pears", "Pears").status_code == 400
        assert notes.read_text() == NOTES.replace("fold", "flod")

    def test_a_file_that_is_broken_at_the_start_can_be_mended(self, folder, notes, serve):
        edits = folder / "v1.1.0.yml"
        edits.write_text("1: {hide: true}\n2: {hid: true}\n")
        tab = Tab(serve())
        assert tab.state["error"]["line"] == 2
        edits.write_text("")
        assert tab.poll()["error"] is None
        assert "Adds pears" in tab.texts()

    def test_a_read_only_file_leaves_no_half_of_an_action(self, notes, po, serve):
        po.chmod(0o444)
        tab = Tab(serve())
        assert "read-only" in message(tab.reword("Adds apples", "Apples"))
        assert notes.read_text() == NOTES
        assert not tab.poll()["can_undo"]

    def test_an_action_cannot_break_a_file(self, notes, serve, monkeypatch):
        tab = Tab(serve())
        monkeypatch.setattr("relnotes.review.roles.encoded_like", lambda *_: b"---\nrest: x\n---\n")
        assert tab.reword("Adds pears", "Pears").is_error
        assert notes.read_text() == NOTES

    def test_inherited_notes_become_the_release_s_own(self, repo, folder, serve):
        repo.release("v1.2.0rc1", "Add figs (#4)", "Add dates (#5)")
        repo.release("v1.2.0", "Add limes (#6)")
        earlier = "---\nrest: fold\n---\n- Figs (#4)\n- Dates (#5)\n"
        (folder / "v1.2.0rc1.en.md").write_text(earlier)
        (folder / "v1.2.0rc1.zh.po").write_text('msgid "Figs"\nmsgstr "无花果"\n', "utf-8")
        tab = Tab(serve())
        tab.reword("Figs", "Ripe figs")
        assert (folder / "v1.2.0.en.md").read_text() == earlier.replace("Figs", "Ripe figs")
        assert (folder / "v1.2.0rc1.en.md").read_text() == earlier
        assert tab.row("Ripe figs")["translations"]["zh"]["state"] == "outdated"

    @pytest.mark.parametrize("name", ["v1.1.0.md", "v1.1.0.en.md"])
    def test_editing_highlights_changes_only_their_words(self, repo, folder, serve, name):
        (folder / name).write_text("A fruity release.\n")
        before = render(repo.notes(lang="en"))
        Tab(serve()).reword("A fruity release.", "A ripe release.").raise_for_status()
        assert render(repo.notes(lang="en")) == before.replace("fruity", "ripe")

    def test_an_unreleased_file_gets_its_tag_s_name_before_a_save(self, folder, notes, serve):
        notes.rename(folder / "unreleased.en.md")
        Tab(serve()).reword("Adds pears", "Pears")
        assert [path.name for path in folder.glob("*.md")] == ["v1.1.0.en.md"]
        assert "- Pears (#2)" in notes.read_text()

    def test_work_that_is_not_tagged_yet_notes_what_it_follows(self, repo, folder, serve):
        repo.commit("Add figs (#4)")
        tab = Tab(serve())
        tab.act("labels", changes=["4"], add=["fruit"], remove=[])
        assert "# For what follows v1.1.0.\n" in (folder / "unreleased.yml").read_text()

    def test_each_of_two_written_files_can_be_edited(self, folder, notes, serve):
        chinese = folder / "v1.1.0.zh.md"
        chinese.write_text("---\nrest: fold\n---\n- 苹果 (#1)\n", "utf-8")
        tab = Tab(serve())
        tab.post("language", language="zh")
        tab.reword("苹果", "红苹果")
        assert "- 红苹果 (#1)" in chinese.read_text("utf-8")
        assert notes.read_text() == NOTES


class TestUndo:
    def test_it_restores_every_file_and_redo_repeats_it(self, folder, notes, po, serve):
        def contents():
            return {path.name: path.read_bytes() for path in folder.iterdir()}

        before = contents()
        tab = Tab(serve())
        tab.reword("Adds apples", "Apples")
        tab.act("hide", changes=["2"])
        after = contents()
        tab.post("undo")
        tab.post("undo")
        assert contents() == before
        tab.post("redo")
        tab.post("redo")
        assert contents() == after

    def test_it_keeps_a_key_that_was_added_to_its_new_editing_file(self, folder, notes, serve):
        edits = folder / "v1.1.0.yml"
        tab = Tab(serve())
        tab.act("labels", changes=["1"], add=["fruit"], remove=[])
        edits.write_text(edits.read_text("utf-8") + "2: {hide: true}\n", "utf-8")
        tab.post("undo")
        assert edits.read_text() == "2: {hide: true}\n"

    def test_it_keeps_an_outside_edit_of_the_next_line(self, notes, serve):
        tab = Tab(serve())
        tab.reword("Adds apples", "Apples")
        edit(notes, "pears", "limes")
        tab.post("undo")
        assert notes.read_text() == NOTES.replace("pears", "limes")

    @pytest.mark.parametrize("edited", ["Figs, ripe\n", "Figs\n  - and dates\n"])
    def test_it_refuses_to_lose_an_outside_edit(self, notes, serve, edited):
        tab = Tab(serve())
        tab.act("insert", kind="item", text="Figs", cites=[], after=tab.row_id("Adds apples"))
        edit(notes, "Figs\n", edited)
        assert tab.post("undo").status_code == 409
        assert edited in notes.read_text()


class TestJobs:
    def test_the_draft_from_titles_is_undone_as_one(self, folder, serve):
        tab = Tab(serve())
        tab.post("draft", use_writer=False)
        assert tab.wait_for_job() is None
        assert tab.state["has_notes"]
        tab.post("undo")
        assert list(folder.iterdir()) == []

    def test_the_writer_drafts(self, folder, serve):
        tab = Tab(serve(writer=writer("print('# Fruit\\n\\n- More fruit (#1, #2, #3)')")))
        tab.post("draft", use_writer=True)
        tab.wait_for_job()
        assert tab.row("More fruit")["unreviewed"]

    def test_a_failing_writer_says_why(self, folder, serve):
        tab = Tab(serve(writer=writer("raise SystemExit('out of credit')")))
        tab.post("draft", use_writer=True)
        assert "out of credit" in tab.wait_for_job()["error"]

    def test_translating_is_undone_as_one(self, notes, po, serve):
        code = (
            "import re, sys\n"
            "for id_ in re.findall(r'^(\\S+) Adds pears', sys.stdin.read(), re.M):\n"
            "    sys.stdout.buffer.write(f'{id_} 新增梨'.encode())"
        )
        tab = Tab(serve(writer=writer(code)))
        tab.post("translate", language="zh")
        tab.wait_for_job()
        assert tab.row("Adds pears")["translations"]["zh"]["state"] == "unreviewed"
        tab.post("undo")
        assert po.read_text("utf-8") == PO

    def test_without_a_writer_it_says_how_to_get_one(self, notes, serve):
        assert "--writer" in message(Tab(serve()).post("translate", language="zh"))


class TestGuards:
    @pytest.mark.parametrize("path", ["/", "/api/state", "/static/index.html", "/é/api/state"])
    def test_nothing_is_served_without_the_secret(self, notes, serve, path):
        response = httpx.get(f"http://{urlsplit(serve()).netloc}{path}", trust_env=False)
        assert (response.status_code, response.content) == (404, b"")

    def test_nearly_the_secret_is_not_enough(self, notes, serve):
        assert httpx.get(f"{serve()[:-2]}./api/state", trust_env=False).status_code == 404

    @pytest.mark.parametrize(
        "headers", [{"Host": "example.com"}, {"Origin": "http://example.com"}, {"Origin": "null"}]
    )
    def test_another_site_is_refused(self, notes, serve, headers):
        assert Tab(serve()).request("GET", "api/state", headers=headers).status_code == 403

    def test_a_form_is_refused(self, notes, serve):
        response = Tab(serve()).request("POST", "api/draft", data={"use_writer": "false"})
        assert response.status_code == 415

    @pytest.mark.parametrize("body", ["[]", "{", '{"action": 1}', '{"action": {"a": "\\ud800"}}'])
    def test_a_bad_body_is_refused(self, notes, serve, body):
        headers = {"Content-Type": "application/json"}
        response = Tab(serve()).request("POST", "api/action", content=body, headers=headers)
        assert response.status_code == 400

    def test_no_file_outside_the_page_s_folder_is_served(self, notes, serve):
        assert Tab(serve()).request("GET", "static/..%2Fmarkdown.md.j2").status_code == 404

    @pytest.mark.parametrize("path", ["api/state", "missing"])
    def test_every_response_has_the_policy(self, notes, serve, path):
        headers = Tab(serve()).request("GET", path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"
        assert headers["Referrer-Policy"] == "no-referrer"


@needs_posix
class TestCommand:
    def test_work_goes_on_after_a_kill(self, notes, command):
        server = command()
        Tab(server.address).reword("Adds pears", "Pears")
        server.end(signal.SIGKILL)
        again = command("--port", str(urlsplit(server.address).port))
        assert Tab(again.address).reword("Pears", "Ripe pears").is_success

    def test_ctrl_c_ends_it_and_no_secret_was_shown(self, notes, command, monkeypatch):
        token = "ghp_" + "t" * 36
        monkeypatch.setenv("GITHUB_TOKEN", token)
        server = command()
        tab = Tab(server.address)
        shown = json.dumps([tab.state, tab.get("change/1"), tab.get("preview"), tab.get("none")])
        shown += server.end(signal.SIGINT)
        assert server.process.returncode == 0
        assert token not in shown
        assert urlsplit(server.address).path.strip("/") not in shown

    def test_ctrl_c_ends_the_writer_too(self, folder, command, tmp_path):
        file = tmp_path / "pid"
        code = f"import os, time; print(os.getpid(), file=open({str(file)!r}, 'w')); time.sleep(60)"
        server = command("--writer", python(code))
        tab = Tab(server.address)
        tab.post("draft", use_writer=True)
        tab.wait_for(lambda _: file.exists() and file.read_text())
        assert "a job is running" in message(tab.post("draft", use_writer=False))
        server.end(signal.SIGINT)
        with pytest.raises(ProcessLookupError):
            os.kill(int(file.read_text()), 0)

    def test_a_taken_port_is_an_error(self, notes, command):
        with listen(0) as taken:
            server = command("--port", str(taken.getsockname()[1]))
            assert "pass another --port" in server.process.communicate()[1]
        assert server.process.returncode == 1

    def test_a_wrong_range_is_an_error_before_any_address(self, notes, command):
        assert command("v9.9.9").address == ""
