import json

import pytest

from relnotes import UsageError
from relnotes.forge.pulls_file import read_pulls
from relnotes.records import Pull

ONE = {"number": 1, "title": "标题", "labels": [{"name": "op"}], "author": {"login": "dev-a"}}
TWO = {"number": 2}
TEXT = json.dumps([ONE, TWO], ensure_ascii=False, indent=1)


def read(tmp_path, content):
    path = tmp_path / "pulls.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pulls(path)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.replace("\n", "\r\n"),
        f"{json.dumps(ONE)}\n{json.dumps(TWO)}\n",
        f"[{json.dumps(ONE)}][{json.dumps(TWO)}]",
        json.dumps([[ONE], [TWO]]),
        json.dumps({"items": [ONE, TWO]}),
        json.dumps(
            [{"Number": "1", "Title": "标题", "labels": ["op"], "user": {"login": "dev-a"}}, TWO]
        ),
        json.dumps(
            [ONE, {"number": 2, "title": None, "labels": None, "author": None, "body": None}]
        ),
    ],
)
def test_the_ways_people_save_it_read_the_same(tmp_path, content):
    one = Pull(number=1, title="标题", labels=("op",), author="dev-a")
    assert read(tmp_path, content) == {1: one, 2: Pull(number=2)}


@pytest.mark.parametrize(
    "author", [{"login": "app/x"}, {"login": "x[bot]"}, {"__typename": "Bot", "login": "x"}]
)
def test_a_bot_has_one_spelling(tmp_path, author):
    assert read(tmp_path, json.dumps({"number": 1, "author": author}))[1].author == "x[bot]"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "is empty"),
        ('[\n{"number": 1,]', "pulls.json:2: not JSON"),
        ('[{"title": "x"}]', "item 1: 'number' is missing"),
        ('[{"number": 1}, {"number": true}]', "item 2: 'number' is 'True'"),
        ('[{"number": 1, "labels": [3]}]', "'labels' is not a list"),
        ('[{"number": 1, "title": "a"}, {"number": 1, "title": "b"}]', "twice"),
        ("[" * 100_000, "too deep"),
        (TEXT.encode("gbk"), "pulls.json:4: this is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, content, says):
    with pytest.raises(UsageError) as caught:
        read(tmp_path, content)
    assert says in str(caught.value)
