"""Making a translation's Markdown safe, while the links and tags that its text has stay."""

import re
import secrets
from collections.abc import Iterator

from relnotes.drafting.untrusted import safe_inline
from relnotes.forge.site import Site
from relnotes.rendering.markdown import split_code

# What `safe_inline` would take out or spell otherwise. Of a link, the words may be translated.
_MARKUP = re.compile(
    r"\\[#!]\d+|\\."
    r"|(?P<open>!?\[)(?:[^\[\]\\]|\\.){0,500}"
    r"(?P<close>\](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}\)|\[[^\[\]]{0,200}\]))"
    r"|\[[^\[\]]{1,200}\]|<[^<>]{1,2000}>"
    r"|(?P<address>(?:https?://|www\.)[\w./%#?=&+~:@-]{0,2000}[\w/])"
    r"|[\w.+-]{0,64}@[\w./-]{0,200}\w|[\w.-]{1,100}/[\w.-]{1,100}[#!]\d+",
    re.ASCII,
)


def safe_translation(translation: str, text: str, site: Site) -> str:
    """Return `safe_inline` of a translation, but with the markup that the text itself has."""
    allowed = {_markup_of(text, spans) for _, spans in _find_markup(text)}
    nonce = secrets.token_hex(8)
    kept: list[str] = []
    words = ""
    done = 0
    for is_address, spans in _find_markup(translation):
        markup = _markup_of(translation, spans)
        if markup not in allowed:
            continue
        for start, stop in spans:
            words += f"{translation[done:start]}{{{nonce}{len(kept)}}}"
            kept.append(translation[start:stop])
            done = stop
        if is_address and not re.match(r"[.,;:!?)*]*(?:\s|$)", translation[done:]):
            words += " "  # A forge would take what follows for a part of the address.
    safe = safe_inline(words + translation[done:], site)
    return re.sub(rf"\{{{nonce}(\d+)\}}", lambda place: kept[int(place[1])], safe)


def _find_markup(text: str) -> Iterator[tuple[bool, list[tuple[int, int]]]]:
    """Yield for each piece outside code whether it is a bare address, and where its markup is."""
    masked = "".join("`" * len(part) if is_code else part for part, is_code in split_code(text))
    for found in _MARKUP.finditer(masked):
        if found["open"]:
            yield False, [found.span("open"), found.span("close")]
        else:
            yield bool(found["address"]), [found.span()]


def _markup_of(text: str, spans: list[tuple[int, int]]) -> str:
    return "".join(text[start:stop] for start, stop in spans)
