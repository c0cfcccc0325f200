"""Seeded sequences of actions on a file that has every kind of Markdown."""

import re
from collections import Counter
from itertools import count
from random import Random

from relnotes.commonmark import block_parser
from relnotes.errors import UsageError
from relnotes.review.ids import row_ids
from tests.support.acting import Acting
from tests.support.written import PULL

SEEDS = 20
STEPS = 25
BODY = f"""\
w1 (#1) w2.

w3
==

* w4 #1 #2
    * w5 [w6]({PULL}/3) w7
      w8
    * w9
* w10 (#4). <!-- warns -->

  ```
  - code
  ```

  w11

## w12

1. w13 #5

2. w14
   1. w15 #6
   2. w16

```
# code
```

| w17 | w18 |
|---|---|
| w19 | #7 |
| w20 | w21 |

# w22 <!-- fold -->

> w23
>
> - w24 #8
> - w25

<!-- changes -->

w26 [w27][link]

[link]: {PULL}/9
"""
TYPED = ["{}", "# {}", "- {}", "{}\n\n1. x", "<!-- {}", "{} | x", "```{}", "> {}"]
# These may rewrite only the rows that they name, and list markers.
IN_PLACE = {"reword", "insert", "move", "shift", "indent", "cite", "uncite", "highlight", "fold"}


def words(text):
    return set(re.findall(r"w\d+", text))


def random_action(random, ids, word):
    rows = random.sample(ids, min(len(ids), random.randint(1, 3)))
    row = random.choice(ids)
    text = random.choice(TYPED).format(word)
    changes = [str(number) for number in random.sample(range(1, 10), 2)]
    kind = random.choice(["item", "item", "paragraph", "heading", "row"])
    actions = [
        {"type": "reword", "row": row, "text": text},
        {"type": "insert", "kind": kind, "after": row, "text": text},
        {"type": "delete", "rows": [row]},
        {"type": "merge", "rows": rows},
        {"type": "move", "rows": rows, random.choice(["before", "after", "into"]): row},
        {"type": random.choice(["shift", "indent"]), "rows": rows, "by": random.choice([-1, 1])},
        {"type": random.choice(["shift", "indent"]), "rows": [row], "by": random.choice([-1, 1])},
        {"type": random.choice(["highlight", "to_internal", "accept"]), "rows": rows},
        {"type": "fold", "rows": [row], "folded": True},
        {"type": random.choice(["cite", "uncite", "split"]), "row": row, "changes": changes},
        {"type": random.choice(["hide", "show", "to_internal"]), "changes": changes[:1]},
    ]
    return random.choice(actions)


class Seen:
    """What the files say at one moment."""

    def __init__(self, page):
        context = page.context()
        document = context.notes.document
        self.body = context.notes.body
        self.blocks = dict(zip(row_ids(document), document.blocks, strict=True))
        self.hidden = {str(change.pr) for change in context.release.left_out}
        self.cites = {}
        for id_, block in self.blocks.items():
            found = context.reader.find(block.text, document.definitions)
            self.cites[id_] = {str(citation.pr) for citation in found}
        self.cited = set().union(*self.cites.values())
        self.words = words(" ".join(block.text for block in document.blocks))
        self.code = sum(token.type == "fence" for token in block_parser().parse(self.body))
        self.lines = document.lines

    def lines_of(self, ids):
        blocks = [self.blocks[id_] for id_ in ids]
        return [line for block in blocks for line in self.lines[block.start : block.end]]


def bare(lines):
    """Without indents, markers and underlines, which say where a line stands."""
    return Counter(filter(None, (re.sub(r"^(?:[\s>*#=-]|\d+\.)*", "", line) for line in lines)))


def rows_of(action):
    return [action["row"]] if "row" in action else action.get("rows", [])


def check_text(action, word, before, after):
    type_ = action["type"]
    named = rows_of(action)
    changes = set(action.get("changes", ()))

    may_go = set()
    if type_ in ("reword", "delete"):
        may_go = words(before.blocks[named[0]].text)
    elif type_ == "hide":
        citing = [id_ for id_, keys in before.cites.items() if keys == changes]
        may_go = words(" ".join(before.lines_of(citing)))
    assert before.words - may_go <= after.words
    if "text" in action:
        assert word in after.words
    if type_ not in ("delete", "hide"):
        assert after.code == before.code
    assert "<!-- changes -->" in after.lines
    if type_ in IN_PLACE:
        assert not bare(before.lines) - bare(before.lines_of(named)) - bare(after.lines)
    if type_ in ("reword", "cite", "fold", "accept"):
        assert not Counter(before.lines) - Counter(before.lines_of(named)) - Counter(after.lines)


def check_changes(action, before, after):
    type_ = action["type"]
    named = rows_of(action)
    changes = set(action.get("changes", ()))
    cited, hidden = before.cited, before.hidden
    if type_ in ("cite", "split", "to_internal"):
        cited = cited | changes
    elif type_ == "hide":
        cited, hidden = cited - changes, hidden | changes
    elif type_ == "show":
        hidden = hidden - changes
    elif type_ in ("delete", "uncite"):
        others = [keys for id_, keys in before.cites.items() if id_ != named[0]]
        kept = before.cites[named[0]] - changes if type_ == "uncite" else set()
        cited = kept.union(*others)
    assert after.cited == cited
    assert after.hidden == hidden


def test_no_sequence_loses_a_word_or_a_change(repo):
    page = Acting(repo)
    for seed in range(SEEDS):
        random = Random(seed)
        numbers = count(100)
        before = Seen(page.start(BODY, po='msgid "w4"\nmsgstr "甲"\n'))
        for _ in range(STEPS):
            word = f"w{next(numbers)}"
            action = random_action(random, list(before.blocks), word)
            try:
                page.apply(action)
            except UsageError:
                continue
            after = Seen(page)
            try:
                check_text(action, word, before, after)
                check_changes(action, before, after)
                assert set(page.outcome.select) <= {*after.blocks, *action.get("changes", ())}
                assert any("甲" in entry.translation for entry in page.po.entries())
            except AssertionError as error:
                error.add_note(f"seed {seed}: {action}\n{before.body}\nbecame\n{after.body}")
                raise
            before = after
