"""Asking a writer for translations, in batches, and keeping those that pass the checks."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from relnotes.drafting.translation_checks import why_unusable
from relnotes.drafting.translation_markup import safe_translation
from relnotes.drafting.translation_prompt import (
    Guide,
    Item,
    bare_answer,
    batch_prompt,
    read_answer,
    single_instruction,
)
from relnotes.drafting.writer import TooLongError, Writer
from relnotes.errors import RelnotesError
from relnotes.forge.site import Site
from relnotes.messages import Message
from relnotes.text import one_line

PART_SIZE = 40
MOST_FAILURES = 30
"""How many requests in a row may bring no usable translation."""

_WRAP_IN_CHINESE = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef])")


@dataclass(frozen=True)
class Checked:
    """What one answer gave."""

    translations: dict[str, str] = field(default_factory=dict)
    """By text."""
    faults: dict[str, Message] = field(default_factory=dict)
    """By id."""


def check_answer(
    answer: str, items: Sequence[Item], language: str, site: Site, *, may_be_bare: bool = False
) -> Checked:
    """Take from an answer the first usable translation of each text."""
    given = {
        id_: [one_line(_WRAP_IN_CHINESE.sub("", lines)) for lines in tries]
        for id_, tries in read_answer(answer).items()
    }
    if may_be_bare and not given:
        given = {items[0].id: [bare_answer(answer)]}
    checked = Checked()
    for item in items:
        results = [_usable(words, item, language, site) for words in given.get(item.id, [""])]
        usable = [result for result in results if isinstance(result, str)]
        if usable:
            checked.translations[item.text] = usable[0]
        elif isinstance(results[-1], Message):
            checked.faults[item.id] = results[-1]
    return checked


class TranslationRun:
    """One writer's work on a list of texts."""

    def __init__(self, writer: Writer, guide: Guide, site: Site, part_size: int | None) -> None:
        self.faults: dict[str, Message] = {}
        """Why each text that was asked for, by its id, has no translation."""
        self._writer = writer
        self._guide = guide
        self._site = site
        self._size = part_size or PART_SIZE
        self._failures = 0

    def translate(self, items: Sequence[Item]) -> Iterator[dict[str, str]]:
        """Yield the usable translations of each request, by text."""
        for batch in self._batches(items):
            yield from self._ask(batch)
            rejected = self._rejected(batch)
            if len(rejected) == len(batch) > 1:  # This writer may manage only one text at a time.
                for item in batch:
                    del self.faults[item.id]
                    yield from self._ask([item])
                    yield from self._ask(self._rejected([item]))
            else:
                yield from self._ask(rejected)

    def _rejected(self, items: Sequence[Item]) -> list[Item]:
        return [item for item in items if item.id in self.faults]

    def _batches(self, items: Sequence[Item]) -> Iterator[list[Item]]:
        """Yield batches of the size that holds at the time."""
        waiting = deque(items)
        while waiting:
            yield [waiting.popleft() for _ in range(min(self._size, len(waiting)))]

    def _ask(self, items: Sequence[Item]) -> Iterator[dict[str, str]]:
        for batch in self._batches(items):
            try:
                checked = self._request(batch)
            except TooLongError:
                if len(batch) > 1:
                    self._size = len(batch) // 2
                    yield from self._ask(batch)
                    continue
                checked = Checked({}, {batch[0].id: Message("the text or its answer is too long")})
            for item in batch:
                self.faults.pop(item.id, None)
            self.faults.update(checked.faults)
            self._count_failure(checked)
            yield checked.translations

    def _request(self, batch: Sequence[Item]) -> Checked:
        is_single = len(batch) == 1
        if is_single:
            instruction = single_instruction(batch[0], self._guide, self.faults)
            answer = self._writer.ask(batch[0].text, instruction)
        else:
            answer = self._writer.ask(batch_prompt(batch, self._guide, self.faults))
        language = str(self._guide.locale)
        return check_answer(answer, batch, language, self._site, may_be_bare=is_single)

    def _count_failure(self, checked: Checked) -> None:
        self._failures += 1
        if checked.translations:
            self._failures = 0
        if self._failures >= MOST_FAILURES:
            raise RelnotesError(
                Message(
                    "{count} answers in a row had no usable translation; in the last, {reason}",
                    hint="choose a more capable model, or use --brief",
                    count=self._failures,
                    reason=next(iter(checked.faults.values())),
                )
            )


def _usable(translation: str, item: Item, language: str, site: Site) -> str | Message:
    """Return the translation as it is saved, or why it is not."""
    if "\n" not in translation:
        translation = one_line(translation)  # The checks must see what will be printed.
    fault = why_unusable(translation, item.text, language)
    if fault:
        return fault
    if not item.is_markdown:  # It is escaped when it is printed, as its title is.
        return translation
    return safe_translation(translation, item.text, site)
