"""What fuzzing found, and inputs that would never end in a parser that is not linear."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.checks import call
from tests.support.parsers import PARSERS, WORDS


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=40)
@given(words=st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_words_are_read(name, words):
    PARSERS[name]("".join(words))


@pytest.mark.parametrize("line", ["- [ ] [x] @a", "-[]-[] @a", "1.[x]~~ b @a"])
def test_a_roster_line_with_odd_marks(line):
    PARSERS["rollup"](line)


@pytest.mark.parametrize("opener", ["```", "~~~ sh", "<!-- note", "<pre>"])
def test_a_changelog_that_never_closes_a_block_is_refused(repo, opener):
    path = repo.write("CHANGELOG.md", text := f"# Changes\n\n{opener}\nwords\n")
    result = call(repo, "changelog", "--offline")
    assert (result.exit_code, "CHANGELOG.md:3: " in result.stderr) == (2, True)
    assert path.read_text() == text


@pytest.mark.parametrize("word", ["[a]", "(#1", "1.", "`", "cherry-pick ", "bump a ", "a-"])
def test_a_hostile_title_is_listed(repo, word):
    repo.commit(f"x {word * (100_000 // len(word))} x (#7)")
    assert "/pull/7)" in call(repo, "--offline", "--preset", "paddle").stdout
