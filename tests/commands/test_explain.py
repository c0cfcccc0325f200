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
        ("8", "excluded by exclude.titles"),
        ("9", "It came out in v1.2.0"),
        ("v1.1.0~1", "#7 (Seven) is in"),
        ("99", "nor in any tagged release"),
    ],
)
def test_explain(repo, asked, expected):
    assert expected in call(repo, "explain", asked, "v1.1.0", "--offline").stdout
