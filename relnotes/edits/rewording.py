"""Telling which of a PO file's former texts a new text rewords."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from relnotes.po import Entry
from relnotes.written.sentences import PLACEHOLDER

# A Latin word, or one character of a script that has no spaces.
_WORD = re.compile(r"[0-9a-z_\u00c0-\u052f]+|\w")
_ALIKE = 0.5
# Only this many texts are compared for a word or a link, so that the time stays linear.
_MOST_COMPARED = 20


def find_former(
    new: Sequence[str],
    texts: Mapping[str, Sequence[str]],
    gone: Mapping[int, Entry],
    old_order: Sequence[str],
) -> dict[str, int]:
    """Pair new texts with the keys of entries in `gone`, each at most once.

    Two texts go together if they cite the same change. Where one cites none, they do if they
    share half their words, or else if neither cites any and they follow the same text.
    """
    former: dict[str, int] = {}
    taken: set[int] = set()
    best_first = sorted(_candidates(new, texts, gone), key=lambda found: found[0], reverse=True)
    pairs = [(text, place) for _, text, place in best_first]
    for text, place in (*pairs, *_in_same_place(new, texts, gone, old_order)):
        if text not in former and place not in taken:
            former[text] = place
            taken.add(place)
    return former


def only_gains_citations(old: str, new: str) -> bool:
    """Return whether a text has the same words, and its old translation lacks only placeholders."""
    kept = len(PLACEHOLDER.findall(old))
    rest = PLACEHOLDER.sub(lambda found: found[0] if int(found[1]) <= kept else "", new)
    return rest != new and "".join(rest.split()) == "".join(old.split())


def _candidates(
    new: Sequence[str], texts: Mapping[str, Sequence[str]], gone: Mapping[int, Entry]
) -> Iterator[tuple[tuple[bool, bool, float], str, int]]:
    """Yield the possible pairs, each after its rank."""
    words = {place: _words(entry.msgid) for place, entry in gone.items()}
    links = {place: entry.references for place, entry in gone.items()}
    in_use = {place for place, entry in gone.items() if not entry.obsolete}
    by_link: dict[str, list[int]] = defaultdict(list)
    by_word: dict[str, list[int]] = defaultdict(list)
    for place in sorted(gone, key=lambda place: place not in in_use):
        for link in links[place]:
            by_link[link].append(place)
        for word in words[place] if place in in_use else ():
            by_word[word].append(place)

    for text in new:
        own = _words(text)
        linked = {place for link in texts[text] for place in by_link[link][:_MOST_COMPARED]}
        rarest_first = sorted(own, key=lambda word: (len(by_word[word]), word))
        similar = [place for word in rarest_first for place in by_word[word][:_MOST_COMPARED]]
        for place in sorted(linked.union(similar[:_MOST_COMPARED])):
            likeness = 2 * len(own & words[place]) / (len(own) + len(words[place]) or 1)
            cite_others = texts[text] and links[place]
            if place in linked or (likeness >= _ALIKE and not cite_others):
                yield (place in in_use, place in linked, likeness), text, place


def _in_same_place(
    new: Sequence[str],
    texts: Mapping[str, Sequence[str]],
    gone: Mapping[int, Entry],
    old_order: Sequence[str],
) -> Iterator[tuple[str, int]]:
    places = {entry.msgid: place for place, entry in gone.items() if not entry.references}
    followers = dict(pairwise(["", *old_order]))
    uncited = {text for text in new if not texts[text]}
    for before, text in pairwise(["", *texts]):
        old = followers.get(before, "")
        if text in uncited and old in places:
            yield text, places[old]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(PLACEHOLDER.sub("", text).casefold()))
