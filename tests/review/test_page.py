"""Journeys through `relnotes review` in headless Chromium, checked by `relnotes` on the files."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import relnotes
from relnotes.edits.po_file import BY_MACHINE
from relnotes.written.marks import mark_unreviewed
from tests.support.browser import chromium
from tests.support.written import save, translate

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

COMMAND = [sys.executable, "-m", "relnotes"]
OPTIONS = ["--offline", "--preset", "conventional"]
NOTES = """\
# Modules

- ELU is a module. #1
- Tensors can be sliced. #2

# Fixes

- A leak is gone. #3
"""
# It stands in for a model: a bullet for each change, and a marked copy of each text.
WRITER = r"""
import re, sys
brief = sys.stdin.buffer.read().decode()
texts = re.findall(r"^(\[t[0-9a-f]{8}\]) (.*)", brief, re.M)
changes = re.findall(r"^#(\d+) ", brief, re.M)
lines = [f"{id_} \u8bd1\u6587 {text}" for id_, text in texts]
lines = lines or ["# Changes", *(f"- It does {'so ' * int(n)}now. #{n}" for n in changes)]
sys.stdout.buffer.write("\n".join(lines).encode())
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Review:
    """The command in its own process, and one tab."""

    def __init__(self, repo, context):
        self.repo = repo
        self.context = context
        self.errors = []
        self.process = None

    def start(self, *options, version="v1.1.0"):
        command = [*COMMAND, "review", version, *OPTIONS, "--no-open", *options]
        self.process = subprocess.Popen(
            command, cwd=self.repo.path, stdout=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().strip()
        return self.open_tab()

    def open_tab(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.goto(self.address)
        self.page.locator(".line").first.wait_for()
        return self.page

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def line(self, text):
        return self.page.locator(".line", has_text=text)

    def click(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def type(self, text, then="Enter"):
        """Replace the text of the field that has the focus."""
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(text)
        self.press(then)

    def settle(self):
        expect(self.page.locator("#status")).not_to_have_text("Saving…")

    def printed(self, language="en"):
        self.settle()
        command = [*COMMAND, "v1.1.0", *OPTIONS, "--lang", language]
        done = subprocess.run(command, cwd=self.repo.path, capture_output=True, check=True)
        return done.stdout.decode()

    def bullets(self):
        """The printed bullets, without their links."""
        lines = self.printed().splitlines()
        return [line[2:].split(" ([")[0].split(" [#")[0] for line in lines if line.startswith("- ")]


@pytest.fixture
def review(browser, repo, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(relnotes.__file__).parents[1]))
    repo.commit("feat: add ELU (#1)\n\nIt has <img src=x> in its description.", ["nn/elu.py"])
    repo.commit("feat: slice tensors (#2)", ["tensor/slice.py"])
    repo.commit("fix: mend a leak (#3)", ["core/pool.c"])
    repo.commit("fix: check <b>bounds</b> (#4)", ["core/bounds.c"], author="Dev Two")
    repo.commit("fix: close files (#5)", ["io/files.c"], author="Dev Two")
    repo.tag("v1.1.0")
    repo.notes()  # The history is now on disk.
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        session = Review(repo, context)
        yield session
        session.stop()
    assert session.errors == []


def test_a_release_is_finished_by_keyboard_in_two_languages(review, repo):
    save(repo, NOTES.replace("#3", "#3 #9"), rest="fold")
    translate(repo, "zh", {"Modules": "模块", "ELU is a module.": "ELU 是模块。"})
    page = review.start()

    review.press("n")
    expect(page.locator(".cursor")).to_contain_text("#9 is not in this release.")
    expect(page.locator("#cards")).to_contain_text("core/pool.c")
    review.press("d", "Tab", "Enter")
    expect(review.line("A leak")).not_to_contain_text("#9")

    review.press("/")
    review.type("ＥＬＵ")
    review.press("e")
    review.type("ELU is a new module.")
    expect(review.line("new module")).to_contain_text("Outdated")
    review.press("e")
    review.type("ELU is a native module.", then="Tab")
    expect(page.locator(".line.item")).to_contain_text("native")
    review.type("ELU 是原生模块。")
    assert "ELU 是原生模块。" in review.printed("zh")

    review.press("Escape", "j", "Alt+ArrowUp", "o")
    review.type("Steps may be negative.")
    review.press("/")
    review.type("close files")
    review.press("c")
    review.type("steps")
    review.press("Escape")
    expect(review.line("Steps may")).to_contain_text("#5")
    assert review.bullets()[:3] == [
        "Tensors can be sliced.",
        "Steps may be negative.",
        "ELU is a native module.",
    ]

    review.press("Control+z")
    expect(review.line("Steps may")).not_to_contain_text("#5")
    review.press("Control+Shift+z")
    expect(review.line("Steps may")).to_contain_text("#5")

    review.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next to review")
    review.press("Escape", "p")
    review.click("中文", within="dialog")
    review.click("Copy Markdown")
    assert page.evaluate("navigator.clipboard.readText()") == review.printed("zh")


def test_the_first_draft_is_sorted_by_mouse(review):
    page = review.start()
    expect(review.line("<b>bounds</b>")).to_be_visible()
    review.click("Draft from the titles")
    expect(page.locator(".line.item")).to_have_count(5)
    expect(page.locator("#offer")).to_be_hidden()

    page.get_by_label("Author").select_option("Dev Two")
    page.get_by_label("File path").fill("io/")
    review.click("Select 1 match")
    review.click("Hide", within="#tools")
    review.click("Clear filters")
    expect(review.line("close files")).to_contain_text("Hidden in the editing file")
    assert "lose files" not in review.printed()
    review.line("close files").click()
    review.click("Bring back", within="#cards")
    review.line("close files").locator(".handle").drag_to(review.line("leak"))
    expect(review.line("leak")).to_contain_text("#3 #5")

    handle = review.line("slice tensors").locator(".handle")
    handle.drag_to(review.line("add ELU"), target_position={"x": 200, "y": 2})
    assert review.bullets()[0].lower() == "slice tensors"

    review.line("add ELU").click()
    expect(page.locator("#cards")).to_contain_text("<img src=x>")
    review.click("Breaking", within="#cards")
    review.click("Upgrade note in English")
    review.type("Call `elu()`.")
    assert "Call `elu()`." in review.printed()

    review.line("slice tensors").click()
    review.line("add ELU").first.click(modifiers=["Shift"])
    review.click("Merge")
    expect(review.line("slice tensors")).to_contain_text("ELU")


def test_typed_text_outlives_an_outside_edit_a_closed_tab_and_the_server(review, repo):
    save(repo, NOTES)
    page = review.start()
    review.line("ELU is").dblclick()
    page.keyboard.type(" Mine.")
    page.locator("textarea").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    save(repo, NOTES.replace("ELU is a module.", "Theirs."))
    expect(review.line("Theirs.")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("ELU is a module. Mine.")
    expect(page.locator("textarea")).to_be_focused()
    review.press("Enter")
    expect(page.locator("#status")).to_have_text("Not saved")
    review.click("Add it as new text")
    assert review.bullets()[:2] == ["ELU is a module. Mine.", "Theirs."]

    review.line("A leak").click()
    review.press("t")
    translate(repo, "zh", {"Tensors can be sliced.": "可切片。", "A leak is gone.": "他们的。"})
    expect(review.line("可切片。")).to_be_visible()
    review.type("我的。")
    expect(page.locator(".unsaved textarea")).to_have_value("我的。")
    assert "他们的。" in review.printed("zh")
    review.click("Discard it")

    review.line("A leak").locator(".cell").first.click()
    page.keyboard.type(" Closed.")
    page.close()
    page = review.open_tab()
    page.wait_for_selector(".line:has-text('Closed.'), .unsaved:has-text('Closed.')")
    if page.locator(".unsaved").count() and not review.line("Closed.").count():
        review.click("Save it again")
    assert "A leak is gone. Closed." in review.bullets()

    edits = repo.write(".relnotes/v1.1.0.yml", "1:\n  title: [\n")
    expect(page.locator("#alerts")).to_contain_text("v1.1.0.yml cannot be read at line")
    review.press("j", "Alt+ArrowDown")
    expect(page.locator("#status")).to_have_text("Not saved")
    edits.unlink()
    expect(page.locator("#alerts")).to_be_empty()

    review.line("Tensors").locator(".cell").first.dblclick()
    review.stop()
    expect(page.locator("#alerts")).to_contain_text("The server does not answer.")
    review.type("Too late.")
    expect(page.locator(".unsaved textarea").last).to_have_value("Too late.")


def test_a_translation_is_saved_though_its_text_was_reworded_meanwhile(review, repo):
    save(repo, NOTES)
    page = review.start()
    review.line("ELU is").click()
    review.press("t")
    save(repo, NOTES.replace("ELU is a module.", "Theirs."))
    expect(review.line("Theirs.")).to_be_visible()
    review.type("我的。")
    expect(page.locator(".cursor")).to_contain_text("Theirs.")
    review.click("Save it for the selected row")
    assert "- 我的。 [#1]" in review.printed("zh")


def test_a_new_topic_gathers_what_a_search_for_its_name_finds(review, repo):
    save(repo, NOTES)
    page = review.start()
    review.line("A leak").click()
    review.press("Shift+O")
    review.type("Tensors", then="Tab")
    expect(page.locator("textarea[lang=zh]")).to_be_focused()
    review.type("张量")
    review.press("/")
    review.type("tensors")
    review.press("Control+a", "v")
    review.type("tensors")
    assert "张量\n\n- Tensors can be sliced." in review.printed("zh")

    review.click("Clear filters")
    review.line("Fixes").click()
    review.press("m")
    review.type("modules")
    assert "Modules; Fixes" in review.printed()


def test_a_label_that_some_have_is_given_to_all(review, repo):
    save(repo, NOTES)
    repo.write(".relnotes/v1.1.0.yml", "1: {add_labels: [nn]}\n")
    page = review.start()
    review.press("Control+a", "l")
    review.type("nn")
    expect(page.locator(".card .tag", has_text="nn")).to_have_count(5)


def test_actions_wait_for_a_slow_one_and_follow_its_new_words(review, repo):
    save(repo, NOTES)
    page = review.start()
    held = []
    page.route("**/api/action", lambda route: held.append(route), times=1)
    review.line("ELU is").dblclick()
    page.keyboard.type(" Fast.")
    with page.expect_request("**/api/action"):
        page.keyboard.press("Enter")
    page.keyboard.press("Alt+ArrowDown")
    expect(page.locator("#status")).to_have_text("Saving…")
    held[0].continue_()
    assert review.bullets()[:2] == ["Tensors can be sliced.", "ELU is a module. Fast."]


def test_a_change_that_is_moved_stays_in_the_highlights(review, repo):
    save(repo, f"# Highlights\n\n- Faster. #1\n\n{NOTES}")
    review.start()
    review.line("ELU is").click()
    review.click("Move to…", within="#cards")
    review.type("leak")
    expect(review.line("ELU is")).not_to_contain_text("#1")
    citing = [line for line in review.printed().splitlines() if "[#1]" in line]
    assert [line.split(".")[0] for line in citing] == ["- Faster", "- A leak is gone"]
    review.press("z")
    expect(review.line("ELU is")).to_contain_text("#1")
    expect(review.line("A leak")).not_to_contain_text("#1")


def test_an_outdated_translation_that_still_holds_is_confirmed(review, repo):
    save(repo, NOTES)
    translate(repo, "zh", {"ELU is a module.": "ELU 是模块。"})
    page = review.start()
    review.line("ELU is").click()
    review.press("e")
    review.type("ELU is a module!", then="Tab")
    review.press("Tab", "Escape")
    expect(review.line("ELU is")).to_contain_text("Outdated")

    review.press("a")
    expect(page.locator("textarea")).to_have_value("ELU 是模块。")
    review.press("Enter")
    expect(review.line("ELU is")).not_to_contain_text("Outdated")
    assert "ELU 是模块。" in review.printed("zh")

    review.press("e")
    page.keyboard.type("!")
    review.press("Tab", "Enter")
    expect(review.line("ELU is a module!!")).not_to_contain_text("Outdated")


def test_the_change_that_nearly_has_a_flagged_word_comes_first(review, repo):
    save(repo, mark_unreviewed("Adds `close_files`. #1 #5", ["close_files"]))
    page = review.start()
    review.press("n")
    expect(page.locator(".card").first).to_contain_text("This title may mean: close_files")
    expect(page.locator(".card").last).not_to_contain_text("may mean")


def test_a_description_is_shown_without_repeats_and_signatures(review, repo):
    body = "* refine\n\n* pad\n\n* refine\n\nCo-authored-by: Dev Two <two@example.invalid>"
    repo.commit(f"feat: pad tensors (#6)\n\n{body}")
    repo.tag("v1.2.0")
    repo.notes()
    page = review.start(version="v1.2.0")
    review.line("pad tensors").click()
    expect(page.locator(".card .prose")).to_have_text("* refine * pad")


def test_nothing_is_left_only_when_the_breaking_changes_are_translated(review, repo):
    save(repo, "# Upgrade notes\n\n- ELU moved. #1\n\n# Features\n\n- Slices. #2 #3 #4 #5")
    repo.write(".relnotes/v1.1.0.yml", "1: {note: Import it.}\n2: {note: Copy it.}\n")
    translate(repo, "zh", {"ELU moved.": "已移动。", "Slices.": "切片。"})
    with (repo.path / ".relnotes/v1.1.0.zh.po").open("a", encoding="utf-8") as po:
        for text, done in [("Import it.", "请导入。"), ("Copy it.", "请复制。")]:
            po.write(f'\n# {BY_MACHINE}\n#, fuzzy\nmsgid "{text}"\nmsgstr "{done}"\n')
    page = review.start()
    expect(page.locator("#left")).to_have_text("2 things left")
    review.press("n", "a", "t")
    review.type("张量切片")
    review.press("a")
    expect(page.locator("#left")).to_have_text("Nothing left to review")
    assert "张量切片" in review.printed("zh")
    assert "fuzzy" not in (repo.path / ".relnotes/v1.1.0.zh.po").read_text("utf-8")


def test_a_vague_title_needs_a_person_until_its_bullet_is_reworded(review, repo):
    repo.commit("feat: pad the tensors when they are sho… (#6)")
    repo.tag("v1.2.0")
    repo.notes()
    page = review.start(version="v1.2.0")
    review.click("Draft from the titles")
    expect(page.locator(".item")).to_contain_text("Vague title")
    review.press("n", "e")
    review.type("Short tensors are padded.")
    expect(page.locator("#needs")).not_to_contain_text("Vague title")


def test_a_left_out_change_offers_no_editing(review, repo):
    save(repo, NOTES)
    repo.write(".relnotes/v1.1.0.yml", "5: {hide: true}\n")
    page = review.start()
    review.line("close files").click()
    expect(page.locator("#tools")).to_contain_text("Bring back")
    expect(page.locator("#tools")).not_to_contain_text("Edit")


def test_a_writer_drafts_what_landed_later_and_translates(review, repo, tmp_path):
    (tmp_path / "writer.py").write_text(WRITER)
    page = review.start("--writer", shlex.join([sys.executable, str(tmp_path / "writer.py")]))
    page.get_by_role("button", name="Write the draft").click()
    expect(page.locator(".line.item")).to_have_count(5)

    save(repo, NOTES.replace("#3", "#3 #4"), keys='covers: "1-4"\n')
    review.line("close files").click()
    review.click("Draft what landed later")
    expect(page.locator(".cursor")).to_contain_text("It does so so so so so now.")

    translating = page.get_by_role("button", name="Translate with")
    translating.click()
    expect(review.line("A leak")).to_contain_text("译文")
    expect(page.locator("#job")).to_be_hidden()
    expect(translating).to_be_hidden()
    review.press("Control+a", "a")
    expect(page.locator("#next")).to_contain_text("Preview")
    assert "译文 It does so so so so so now." in review.printed("zh")


def test_each_of_two_written_files_is_edited(review, repo):
    save(repo, NOTES)
    save(repo, "- ELU 是模块。 #1", language="zh")
    page = review.start()
    for _ in range(2):
        language = page.locator(".item .cell").first.get_attribute("lang")
        page.locator(".item").first.click()
        review.press("e")
        review.type(f"Reworded in {language}.")
        page.get_by_role("button", name="Edit the").click()
        expect(page.locator(".item .cell").first).not_to_have_attribute("lang", language)
    assert "Reworded in en." in review.printed("en")
    assert "Reworded in zh." in review.printed("zh")
