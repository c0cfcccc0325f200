"""Each action on the written notes: the text before it, and the whole text after."""
# ruff: noqa: E501

import pytest

from relnotes.errors import UsageError
from relnotes.review.actions import StaleError
from relnotes.review.ids import row_ids
from relnotes.written.marks import mark_unreviewed
from tests.support.acting import Acting
from tests.support.written import PULL

CODE = "  ```\n  # x\n\n  ```\n"
TABLE = "| h | i |\n|---|---|\n"
INTERNAL = "# Internal changes <!-- fold -->\n"


@pytest.fixture
def page(repo):
    return Acting(repo)


FLAGGED = mark_unreviewed("A", ["5x"])


def case(before, type_, after, /, **fields):
    return pytest.param(before, type_, fields, after, id=f"{type_} {before!r}"[:50])


# fmt: off
CASES = [
    case("* a #1\n* b\n", "reword", "* x #1\n* b\n", row="a", text="x"),
    case("- a (#1, #2).\n", "reword", "- x (#1, #2).\n", row="a", text="x."),
    case("- a #1 #2\n", "reword", "- x #2 y #1\n", row="a", text="x #2 y"),
    case("- a #1 b\n", "reword", "- x #1\n", row="a", text="x"),
    case("- a\n   b\n  c #1\n", "reword", "- a\n   b\n  x #1\n", row="a", text="a\n b\nx"),
    case("- a #1 <!-- warns -->\n", "reword", "- x #1 <!-- warns -->\n", row="a", text="x"),
    case("- a <!-- my -->\n", "reword", "- x <!-- my -->\n", row="a", text="x <!-- my -->"),
    case("A <!-- fold -->\n===\n", "reword", "X <!-- fold -->\n===\n", row="A", text="X"),
    case("> a\n> b\n", "reword", "> x\n> \\- y\n", row="a", text="x\n- y"),
    case(f"{TABLE}| a | #1 |\n", "reword", f"{TABLE}| a\\|x | #1 |\n", row="a", text="| a|x | #1 |"),
    case("1. a\n\n2. b\n", "insert", "1. a\n\n1. x #3\n\n2. b\n", kind="item", text="x", after="a", cites=[3]),
    case(f"* a\n{CODE}* b\n", "insert", f"* a\n{CODE}* x\n* b\n", kind="item", text="x", after="a"),
    case("- a\n  - b\n  - c\n", "insert", "- a\n  - b\n  - c\n\nx\n", kind="paragraph", text="x", after="b"),
    case("# A\n\n* a\n", "insert", "# A\n\n* x\n* a\n", kind="item", text="x", after="A"),
    case("# A\n- a\n", "insert", "x\n\n# A\n- a\n", kind="paragraph", text="x", after=None),
    case("# A\n- a\n", "insert", "# A\n- a\n\n# X\n", kind="heading", text="X", after="A"),
    case("> - a\n> - b\n", "insert", "> - a\n> - x\n> - b\n", kind="item", text="x", after="a"),
    case(TABLE, "insert", f"{TABLE}| x |  |\n", kind="row", text="x", after="h"),
    case(f"- a\n{CODE}    - b\n- c\n", "delete", "- b\n- c\n", rows=["a"]),
    case("- a\n  1. b\n  2. c\n", "delete", "- a\n  1. c\n", rows=["b"]),
    case("# A\n\n- a\n\n# B\n\n- b\n", "delete", "# A\n\n- a\n- b\n", rows=["B"]),
    case("# A\n\n- a\n\n[l]: /u\n\n# B\n", "delete", "[l]: /u\n\n# B\n", rows=["A"], with_content=True),
    case(f"a\n\n{TABLE}| b | c |\n", "delete", "a\n", rows=["h", "b"]),
    case("- a #1\n- b. (#2)\n  - c\n- d\n", "merge", "- a; b. #1 #2\n  - c\n- d\n", rows=["a", "b"]),
    case(f"1. a #1\n\n- b #2\n{CODE}", "merge", "1. x #1 #2\n\n   ```\n   # x\n\n   ```\n", rows=["a", "b"], text="x"),
    case("# A\n\n- a\n\n# B\n\n* b\n", "merge", "# A; B\n\n- a\n- b\n", rows=["A", "B"]),
    case("* a #1 #2 #3\n", "split", "* a #1\n* Add op2 #2\n* Add op3 #3\n", row="a", changes=[2, 3]),
    case("- a #1 #2\n", "split", "- a\n- Add op1; Add op2 #1 #2\n", row="a", changes=[1, 2], together=True),
    case(f"- a\n{CODE}\nP\n\n10. b\n", "move", "P\n\n10. b\n10. a\n    ```\n    # x\n\n    ```\n", rows=["a"], after="b"),
    case("# A\n\n- a\n\t- b\n\n# B\n", "move", "# A\n\n- a\n\n# B\n\n- b\n", rows=["b"], into="B"),
    case("A\n=\n\n## C\n\n# B\n", "move", "# B\n\n## A\n\n### C\n", rows=["A"], into="B"),
    case("# A\n\n<details>\n\n- a\n\n</details>\n\n# B\n\n- b\n", "move", "# A\n\n<details>\n\n- a\n- b\n\n</details>\n\n# B\n", rows=["b"], into="A"),
    case("# A\n\n# B\n<!-- changes -->\n", "move", "# B\n<!-- changes -->\n\n# A\n", rows=["B"], before="A"),
    case("1. a\n2. b\n3. c\n", "shift", "1. b\n2. c\n3. a\n", rows=["b", "c"], by=-1),
    case("- a\n- b\n", "shift", "- a\n- b\n", rows=["a", "b"], by=1),
    case("# A\n\n- a\n\n# B\n\n* b\n", "shift", "# A\n\n# B\n\n* a\n* b\n", rows=["a"], by=1),
    case("# A\n\n- a\n\n# B\n\n- b\n", "shift", "# B\n\n- b\n\n# A\n\n- a\n", rows=["B"], by=-1),
    case(f"{TABLE}| a |\n| b |\n", "shift", f"{TABLE}| b |\n| a |\n", rows=["a"], by=1),
    case("1. a\n2. b\n3. c\n", "indent", "1. a\n   1. b\n   2. c\n", rows=["b", "c"], by=1),
    case("* a\n    - b\n    - c\n", "indent", "* a\n* b\n    - c\n", rows=["b"], by=-1),
    case("# A\n## B\n", "indent", "## A\n### B\n", rows=["A"], by=1),
    case("A\n---\n", "fold", "A <!-- fold -->\n---\n", rows=["A"], folded=True),
    case("# A <!-- fold -->\n", "fold", "# A\n", rows=["A"], folded=False),
    case(f"# {FLAGGED}\n", "fold", f"# {FLAGGED} <!-- fold -->\n", rows=["A"], folded=True),
    case(f"# {FLAGGED}\n", "reword", "# B\n", row="A", text="B"),
    case(f"# {FLAGGED} <!-- fold -->\n", "accept", "# A <!-- fold -->\n", rows=["A"]),
    case("# A\n\n- a\n- b\n\n<!-- changes -->\n", "to_internal", f"# A\n\n- b\n\n{INTERNAL}\n- a\n\n<!-- changes -->\n", rows=["a"]),
    case(f"- a #1\n- b #2 #3\n\n{INTERNAL}", "to_internal", f"- b #3\n\n{INTERNAL}\n- a #1\n- Add op2 #2\n", changes=[1, 2]),
    case("P\n\n## A\n\n- a #1\n", "highlight", "P\n\n## Highlights\n\n- a #1\n\n## A\n\n- a #1\n", rows=["a"]),
    case("- a (#1).\n", "cite", "- a (#1, #2).\n", row="a", changes=[1, 2]),
    case("- a\n- b #1\n- Add op2 #2\n", "cite", "- a #1 #2\n- b\n", row="a", changes=[1, 2], move=True),
    case("# A\n\n* a #1\n\n## B\n", "cite", "# A\n\n* a #1\n* Add op2 #2\n\n## B\n", into="A", changes=[1, 2]),
    case(f"{TABLE}| a #1 | b |\n", "cite", f"{TABLE}| a #1 #2 | b |\n", row="a", changes=[2]),
    case("- a (#1, #2, #3) b (#2).\n", "uncite", "- a (#1, #3) b.\n", row="a", changes=[2]),
    case(f"- a [word]({PULL}/1) {PULL}/1\n", "uncite", "- a word\n", row="a", changes=[1]),
    case("- a since, see #1 now\n", "uncite", "- a since, see \\#1 now\n", row="a", changes=[1]),
    case("- a #77\n", "uncite", "- a\n", row="a", changes=["#77"]),
    case("- a #1\n  - d\n- b #1 #2\n\nc #1\n", "hide", "- b #2\n\nc\n", changes=[1]),
    case("- a #1\n  - b #2\n", "hide", "- a\n  - b #2\n", changes=[1]),
    case(f"- a [w][l] #2\n\n[l]: {PULL}/1\n", "hide", f"- a w #2\n\n[l]: {PULL}/1\n", changes=[1]),
]
# fmt: on


@pytest.mark.parametrize(("before", "type_", "fields", "after"), CASES)
def test_an_action_changes_only_what_it_must(page, before, type_, fields, after):
    assert page.start(before).do(type_, **fields).body == after


@pytest.mark.parametrize(
    "body", ["- a\n- b\n", "a\n\nb\n", "# a\nb\n", "a\n=\nb\n", f"{TABLE}| a | #1 |\n"]
)
def test_typed_text_stays_one_block_without_a_mark(page, body):
    texts = [
        "# x",
        "- x",
        "1. x",
        "x\n\n# y",
        "--",
        "```",
        "> x",
        "<div>",
        "[x]: y",
        "x #",
        "x|y|z",
    ]
    texts += ["<!-- changes -->", "x <!-- fold -->", "x \\<!-- warns -->", mark_unreviewed("x")]

    def shape():
        return [(b.kind, b.level, b.is_unreviewed, b.has_fold_mark, b.warns) for b in page.blocks]

    for text in texts:
        page.start(body)
        before = shape()
        page.do("reword", row="a", text=text)
        assert shape() == before, text
        assert set(page.outcome.select) <= set(row_ids(page.notes.document)), text


@pytest.mark.parametrize(
    ("type_", "fields"),
    [
        ("move", {"rows": ["fast"], "after": "b"}),
        ("cite", {"row": "fast", "changes": [3]}),
        ("uncite", {"row": "fast", "changes": [1]}),
        ("merge", {"rows": ["b", "fast"]}),
        ("highlight", {"rows": ["fast"]}),
    ],
)
def test_a_models_words_stay_unreviewed(page, type_, fields):
    page.start(f"- {mark_unreviewed('30% fast #1', ['30%'])}\n- b #2\n").do(type_, **fields)
    assert {block.flags for block in page.blocks if "fast" in block.text} == {("30%",)}


@pytest.mark.parametrize(
    ("type_", "fields"),
    [
        ("reword", {"row": "fast", "text": "fast"}),
        ("accept", {"rows": ["fast"]}),
        ("accept", {"changes": [1]}),
    ],
)
def test_a_person_lifts_the_mark(page, type_, fields):
    assert page.start(f"- {mark_unreviewed('fast #1')}\n").do(type_, **fields).body == "- fast #1\n"


def test_citing_a_later_change_covers_it(page):
    page.start("- a #1\n", front='---\nrest: fold\ncovers: "1-2"\n---\n')
    assert page.do("reword", row="a", text="a #5").notes.covers == {"1", "2", "5"}


def test_the_first_action_begins_the_file(page):
    page.do("insert", kind="item", text="x", after=None, cites=[1])
    assert page.texts["notes"] == "---\nrest: list\n---\n- x #1\n"


def test_rest_changes_its_line(page):
    assert page.start("a").do("rest", value="omit").texts["notes"] == "---\nrest: omit\n---\na"


def test_words_that_are_gone_are_stale(page):
    row = page.start("- a\n").id("a")
    with pytest.raises(StaleError):
        page.start("- b\n").apply({"type": "delete", "rows": [row]})


@pytest.mark.parametrize(
    ("type_", "fields"),
    [
        ("explode", {}),
        ("reword", {"row": "a", "text": 3}),
        ("reword", {"row": "a", "text": " "}),
        ("move", {"rows": ["A"], "after": "a"}),
        ("move", {"rows": ["b"], "after": "a"}),
        ("delete", {"rows": ["h"]}),
        ("merge", {"rows": ["A", "a"]}),
        ("section", {"changes": [1], "section": "nowhere"}),
        ("translate", {"row": "a", "language": "zh", "text": "甲 {1}"}),
        ("translate", {"row": "a", "language": "zh", "text": "甲 #5"}),
        ("translate", {"row": "a", "language": "fr", "text": "x"}),
    ],
)
def test_a_bad_action_is_refused(page, type_, fields):
    with pytest.raises(UsageError):
        page.start(f"# A\n\n- a\n\n{TABLE}| b | c |\n").do(type_, **fields)
