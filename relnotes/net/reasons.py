"""A server's own words for a refusal, on one line and without the token that it may echo."""

import base64
import html
import re
from collections.abc import Iterable, Iterator, Mapping

from relnotes.net.response import Response
from relnotes.text import one_line

_LONGEST_QUOTE = 200
_SHORTEST_BASE64 = 8  # A shorter run would match plain words.
_CREDENTIAL_HEADERS = ("authorization", "private-token", "job-token")
_WORDING_KEYS = ("message", "error", "error_description", "errors", "messages")
_DEEPEST_WORDING = 4
# A page's styles and scripts come first, and would fill the quote.
_MARKUP = re.compile(r"<(style|script)\b.*?(?:</\1\s*>|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)


def tokens_in(headers: Mapping[str, str]) -> list[str]:
    """Return the tokens that a request's headers carry."""
    values = [value for name, value in headers.items() if name.lower() in _CREDENTIAL_HEADERS]
    return [value.rpartition(" ")[2] for value in values]


def reason_of(response: Response) -> str:
    """Return the words in an answer that is no success. They may hold the token."""
    body = response.json_or_none()
    if body is not None:
        return ": ".join(_words_in(body, _DEEPEST_WORDING))
    if response.error_text.lstrip().startswith("<"):
        return _MARKUP.sub(" ", response.error_text)
    return response.error_text


def excerpt(text: str, tokens: Iterable[str]) -> str:
    """Return the start of a server's words, with `***` for each token, plain or encoded."""
    text = one_line(html.unescape(text))
    for token in tokens:
        text = re.sub("|".join(_spellings(token)), "***", text, flags=re.IGNORECASE)
    return text[:_LONGEST_QUOTE]


def _words_in(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _words_in(item, depth - 1)
    elif isinstance(value, dict) and depth:
        wording = [value[key] for key in _WORDING_KEYS if key in value]
        for item in wording:
            yield from _words_in(item, depth - 1)
        if not wording:  # Such as {"field": "tag_name", "code": "already_exists"}.
            for key, item in value.items():
                yield from (f"{key} {words}" for words in _words_in(item, depth - 1))


def _spellings(token: str) -> Iterator[str]:
    """Yield a pattern for each way to write the token: escaped, in hex, and in base64."""
    yield "".join(map(_escaped, token))
    yield token.encode().hex()
    # Inside a longer text, such as `user:token`, it starts at one of three offsets.
    for offset, mixed in enumerate((0, 2, 3)):
        padded = bytes(offset) + token.encode()
        own = base64.b64encode(padded).decode()[mixed : len(padded) * 4 // 3]
        if len(own) >= _SHORTEST_BASE64:
            yield "".join(map(_escaped, own))
            yield re.escape(own.replace("+", "-").replace("/", "_"))


def _escaped(character: str) -> str:
    """Return a pattern for a character as it is, or as an address or JSON escapes it."""
    code = f"{ord(character):02x}"
    return rf"(?:%(?:25)?{code}|\\u00{code}|\\?{re.escape(character)})"
