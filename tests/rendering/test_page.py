"""The web page in headless Chromium."""

from dataclasses import replace

import pytest

import relnotes
from tests.support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def show(browser, repo):
    long_word = "very_" * 40
    repo.commits(
        f"[op][bug] Fix {long_word} (#1)",
        "[op] Fuse (#2)",
        "[system][bug] <img src=x onerror=x=1> (#3)",
    )
    repo.write(".relnotes/unreleased.yml", "2: {title: {zh: 融合}}")

    def open_page(release=None, **context):
        page = browser.new_context(**context).new_page()
        page.set_content(relnotes.render(release or repo.notes(), "html"))
        return page

    return open_page


def visible(page):
    return page.locator(".entries > li:visible").all_inner_texts()


def test_search_and_label_filters(show):
    page = show()
    page.get_by_role("button", name="bug 2").click()
    assert len(visible(page)) == 2
    page.get_by_role("searchbox").fill("ＩＭＧ")
    assert visible(page) == ["bug system <img src=x onerror=x=1> #3"]
    assert page.locator("output").inner_text() == "1 / 3"
    assert page.locator("section:visible").count() == 1
    assert page.evaluate("[typeof x, document.images.length]") == ["undefined", 0]


def test_without_a_script_the_switch_and_the_contents_still_work(show):
    page = show(java_script_enabled=False)
    assert len(visible(page)) == 3
    assert not page.locator("form").is_visible()
    for language, title in (("English", "op Fuse #2"), ("中文", "op 融合 #2")):
        page.get_by_label(language).check()
        assert title in visible(page)
    assert page.locator(page.locator("nav a").first.get_attribute("href")).is_visible()


def test_a_phone_in_dark_mode(show):
    page = show(viewport={"width": 360, "height": 700}, color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 27)"


def test_three_thousand_entries(show, repo):
    release = repo.notes(layout="flat")
    many = tuple(
        replace(release.entries[0], title=f"Entry {n}.", commits=(str(n),), reference=f"#{n}")
        for n in range(3000)
    )
    page = show(replace(release, entries=many))
    page.get_by_role("searchbox").fill("entry 2999.")
    assert page.locator("output").inner_text() == "1 / 3000"


@pytest.fixture
def written_page(show, repo):
    repo.write(
        ".relnotes/unreleased.en.md",
        "---\nrest: fold\n---\n# Speed\nOnly #2.\n- Fusion works. #2 #1\n\n# Plans\n\n- None",
    )
    repo.write(".relnotes/unreleased.zh.po", 'msgid "Fusion works."\nmsgstr "支持融合。"\n')
    return show()


@pytest.mark.parametrize(
    ("language", "text"),
    [("All", "支持融合。Fusion works. #2 #1"), ("中文", "支持融合。 #2 #1")],
)
def test_a_written_bullet_shows_its_citations_once(written_page, language, text):
    written_page.get_by_label(language).last.check()
    bullet = written_page.locator(".written li").first.inner_text()
    assert bullet.replace("\n", "") == text


def test_search_counts_each_change_of_written_text_once(written_page):
    written_page.get_by_role("searchbox").fill("#2")
    assert written_page.locator("output").inner_text() == "2 / 3"
    assert written_page.locator("section:visible").count() == 1


def test_the_contents_lead_to_written_topics(written_page):
    target = written_page.locator("nav a", has_text="Plans").get_attribute("href")
    assert written_page.locator(f"{target} > h2").inner_text() == "Plans"
