"""A model's answer as topics of safe text, without its title and its chatter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from relnotes.drafting.untrusted import safe_markdown
from relnotes.drafting.unwrap import unwrap
from relnotes.forge.site import Site
from relnotes.written.document import Block, parse_document

_TITLE = re.compile(
    r"\bv\d+\.\d|^\d+(?:\.\d+)+\S*$|\brelease notes?$|^(?:release notes?\b|changelog$|unreleased$)"
    r"|^what['’]s (?:new in|changed)\b|(?:发布|版本|发行|更新)(?:说明|日志)$",
    re.IGNORECASE,
)
_BOLD_ABOVE_LIST = re.compile(r"^\*\*([^*\n]+?)[:：]?\*\*[:：]?(?=\n\n(?:-|1\.) )", re.MULTILINE)


@dataclass
class Text:
    """An item, a paragraph or a row."""

    block: Block
    below: list[str]
    """The lines up to the next text: blank ones, a code block, the rule under a table's head."""
    inner: list["Text"] = field(default_factory=list)
    """What is indented under an item."""

    def all_texts(self) -> list["Text"]:
        texts = [self]
        for text in self.inner:
            texts += text.all_texts()
        return texts


@dataclass
class Topic:
    title: str = ""
    """Empty for what stands under no heading."""
    level: int = 0
    is_folded: bool = False
    texts: list[Text] = field(default_factory=list)
    topics: list["Topic"] = field(default_factory=list)

    def all_texts(self) -> list[Text]:
        """Return its texts and those of the topics inside it."""
        texts = list(self.texts)
        for topic in self.topics:
            texts += topic.all_texts()
        return texts


def read_answer(answer: str, site: Site, version: str) -> Topic:
    """Return the answer as a topic without a title. Code that follows no text is left out."""
    safe = safe_markdown(unwrap(answer), site)
    document = parse_document(safe)
    if not document.headings:  # Some models set a line in bold instead.
        document = parse_document(_BOLD_ABOVE_LIST.sub(r"# \1", safe))
    root = Topic()
    topics = [root]
    items: list[Text] = []
    stops = [block.start for block in document.blocks[1:]] + [len(document.lines)]
    for block, stop in zip(document.blocks, stops, strict=False):
        if block.kind == "heading":
            while topics[-1].level >= block.level:
                topics.pop()
            topic = Topic(block.text, block.level, block.has_fold_mark)
            topics[-1].topics.append(topic)
            topics.append(topic)
            continue
        while items and items[-1].block.end <= block.start:
            items.pop()
        text = Text(block, list(document.lines[block.stop : stop]))
        siblings = items[-1].inner if items else topics[-1].texts
        siblings.append(text)
        if block.kind == "item":
            items.append(text)
    if root.topics and _is_title(root.topics, version):
        title = root.topics.pop(0)
        root.texts += title.texts
        root.topics[:0] = title.topics
    return root


def _is_title(topics: Sequence[Topic], version: str) -> bool:
    """Return whether the first topic is only the answer's title.

    A topic may name a version too, as `Migrating to 2.0` does, but then it has bullets.
    """
    first = topics[0]
    has_items = any(text.block.kind == "item" for text in first.texts)
    names_release = re.search(rf"(?<![\d.]){re.escape(version.lstrip('v'))}(?![\d.])", first.title)
    if names_release and (not has_items or len(topics) == 1):
        return True
    return bool(_TITLE.match(first.title) if has_items else _TITLE.search(first.title))
