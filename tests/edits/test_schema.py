import pytest

from relnotes import UsageError
from tests.support.editing import edited


@pytest.mark.parametrize(
    "text",
    [
        "1:\n  title: Fix crash #4110",
        "1:\n  title: Use C # well",
        "1:\n  title: [bug] x",
        "1:\n  title: [bug]",
        "1:\n  title: {en: a, b}",
        "\n#1: {hide: true}",
        "bullets:\n- {title: a, changes: [#1]}",
        "topics:\n- changes: #1\n  title: a",
        "1:\n  titel: x",
        "\n1: {section: sytem}",
        "\nbase: v9",
    ],
)
def test_what_could_be_misread_is_refused_at_its_line(repo, text):
    with pytest.raises(UsageError, match=r"v1\.1\.0\.yml:2: "):
        edited(repo, text)
