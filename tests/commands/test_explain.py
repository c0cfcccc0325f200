import pytest

from tests.support.audited import add_releases
from tests.support.builder import REMOTE
from tests.support.checks import call


@pytest.fixture
def repo(repo):
    return add_releases(repo)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("#5", "is in v1.0.1..v1.1.0"),
        ("5", "Label op: from the title"),
        ("5", "Label feature: from a guess (the title matches"),
        ("5", "the first section that one of its labels, op, selects"),
        (f"{REMOTE}/pull/1", "v1.0.1 shipped it as #2, commit"),
        ("3", '(Revert "Try (#3)") reverted it'),
        ("4", "It reverts #3"),
        ("8", "excluded by exclude.releases"),
        ("9", "It came out in v1.2.0"),
        ("v1.1.0~1", "#7 (Seven) is in"),
        ("99", "nor in any tagged release"),
    ],
)
def test_explain(repo, asked, expected):
    assert expected in call(repo, "explain", asked, "v1.1.0", "--offline").stdout


@pytest.mark.parametrize(
    ("front", "change", "line"),
    [
        ("rest: fold", "5", "v1.1.0.en.md:6, under Ops > Conv"),
        ("rest: fold", "6", "v1.1.0.en.md:8, folded under Inside"),
        ("rest: fold", "7", "'rest: fold' folds it"),
        ("rest: omit", "7", "'rest: omit' omits it"),
        ("rest: list", "7", "it is listed in its section"),
        ("rest: omit\ncovers: 5-6", "7", "since it landed later"),
    ],
)
def test_explain_says_what_the_written_notes_make_of_a_change(repo, front, change, line):
    body = "# Ops\n## Conv\n- New. #5\n# Inside <!-- fold -->\n- Tidied. #6\n"
    repo.write(".relnotes/v1.1.0.en.md", f"---\n{front}\n---\n{body}")
    assert line in call(repo, "explain", change, "v1.1.0", "--offline").stdout
