"""What pre-releases take from each other, and what their final release takes from them."""

import pytest

import relnotes
from tests.support.checks import call, titles


@pytest.fixture
def repo(repo):
    repo.release("v2.0.0rc1", "Five (#5)", "Six (#6)")
    repo.release("v2.0.0rc2", "Seven (#7)", "Eight (#8)")
    repo.release("v2.0.0", "Nine (#9)")
    return repo


def store(repo, **files):
    for name, text in files.items():
        repo.write(f".relnotes/v2.0.0{name.removeprefix('final').replace('_', '.')}.md", text)


def written(body, covers):
    return f'---\nrest: omit\ncovers: "{covers}"\n---\n{body}\n'


def printed(repo, lang="en"):
    return relnotes.render(repo.notes("v2.0.0"), lang=lang)


@pytest.mark.parametrize("name", ["rc1", "final"])
def test_a_candidate_does_not_repeat_the_highlights_of_the_one_before(repo, name):
    store(repo, **{name: "First."})
    assert repo.notes("v2.0.0rc1").highlights == {"*": "First."}
    assert repo.notes("v2.0.0rc2").highlights == {}


def test_a_candidate_takes_nothing_from_a_later_one(repo):
    store(repo, rc2="Second.")
    assert repo.notes("v2.0.0rc1").highlights == {}


@pytest.mark.parametrize("span", ["v2.0.0", "v1.1.0..v2.0.0rc2"])
def test_a_range_with_both_candidates_has_the_highlights_of_both(repo, span):
    store(repo, rc1="# News\n\n- First.\n<!-- changes -->\nBye.", rc2="# News\n\n- Second.")
    release = repo.notes(span)
    assert release.highlights == {"*": "# News\n\n- First.\n- Second."}
    assert release.closing == {"*": "Bye."}


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("Same words.", "Same\nwords. More.", "Same\nwords. More."),
        ("# A\n\n- One\n- Two", "# A\n\n* Two\n* Three", "# A\n\n- One\n\n* Two\n* Three"),
        ("# Old\n\n更快。", "# New\n\n更快。更小。", "# New\n\n更快。更小。"),
        ("Run:\n\n    a", "Run:\n\n    b", "Run:\n\n    a\n\nRun:\n\n    b"),
    ],
)
def test_what_was_copied_to_the_next_candidate_stands_once(repo, first, second, joined):
    store(repo, rc1=first, rc2=second)
    assert repo.notes("v2.0.0").highlights == {"*": joined}


def test_highlights_for_every_language_join_those_for_one(repo):
    store(repo, rc1="First.", rc2_en="Second.")
    assert repo.notes("v2.0.0").highlights == {"*": "First.", "en": "First.\n\nSecond."}


def test_an_unreleased_file_belongs_to_the_candidate_that_followed_it(repo):
    files = {".relnotes/unreleased.md": "First.", ".relnotes/unreleased.yml": "10: {title: Old}"}
    repo.commit("Ten (#10)", files=files)
    repo.tag("v3.0.0rc1")
    repo.release("v3.0.0rc2", "Eleven (#11)")
    repo.release("v3.0.0", "Twelve (#12)")
    for name, text in files.items():
        repo.write(name, text)
    assert repo.notes("v3.0.0rc1").highlights == {"*": "First."}
    assert repo.notes("v3.0.0rc2").highlights == {}
    repo.write(".relnotes/v3.0.0rc2.md", "Second.")
    repo.write(".relnotes/v3.0.0rc2.yml", "10: {title: New}")
    assert repo.notes("v3.0.0").highlights == {"*": "First.\n\nSecond."}
    assert "New" in titles(repo.notes("v3.0.0"))


@pytest.mark.parametrize("drafts", [False, True])
@pytest.mark.parametrize("highlights", ["alpha1", "alpha1_en", "final", "final_en"])
def test_all_that_the_candidates_have_carries_into_the_final(repo, highlights, drafts):
    store(
        repo,
        rc1_en=written("# Topic\n\n- Early. #5", "5-6"),
        rc2_en=written("# Topic\n\n- Late. #7\n\n<!-- changes -->\n\nBye.", "7-8"),
        **{highlights: "Big news."},
    )
    repo.write(".relnotes/v2.0.0rc1.yml", "6: {note: Call load}")
    repo.write(".relnotes/v2.0.0rc1.zh.po", 'msgid "Early."\nmsgstr "早。"\n')
    if drafts:
        assert call(repo, "draft", "v2.0.0", "--offline", "--lang", "en").exit_code == 0
    text = printed(repo)
    once = ["Big news.", "Topic", "Early.", "Late.", "Bye.", "Call load", "Nine"]
    assert [words for words in once if text.count(words) != 1] == []
    assert "Eight" not in text  # Its bullet was deleted.
    assert "早。" in printed(repo, "zh")
    assert not [warning for warning in repo.notes("v2.0.0").warnings if "not used" in warning]


@pytest.mark.parametrize("chinese", ["很快。", written("- 很快。 #5", "5-6")])
def test_a_first_draft_keeps_the_other_languages_words(repo, chinese):
    store(repo, rc1_en=written("- Fast. #5", "5-6"), rc1_zh=chinese)
    assert call(repo, "draft", "v2.0.0", "--offline", "--lang", "en").exit_code == 0
    assert "很快。" in printed(repo, "zh")
