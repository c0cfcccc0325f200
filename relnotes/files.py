"""Reading files as people save them."""

import json
import os
from pathlib import Path

import platformdirs

from relnotes import limits
from relnotes.errors import UsageError
from relnotes.messages import Location, Message

# These codecs drop the byte order mark, and would write this machine's byte order.
_EXACT_CODECS = {
    "utf-8-sig": ["utf-8"],
    "utf-16": ["utf-16-le", "utf-16-be"],
    "utf-32": ["utf-32-le", "utf-32-be"],
}


def read_bytes(path: Path, most: int = limits.FILE) -> bytes:
    """Read a file, and refuse one of more than `most` bytes."""
    try:
        with path.open("rb") as file:
            is_too_long = os.fstat(file.fileno()).st_size > most
            data = b"" if is_too_long else file.read(most + 1)  # A pipe tells no size.
    except OSError as error:
        raise UsageError(
            Message(
                "cannot read {path}: {reason}",
                hint="check the path",
                path=path,
                reason=error.strerror,
            )
        ) from None
    if is_too_long or len(data) > most:
        raise UsageError(
            Message(
                "{path} is over {size} MB",
                hint="check that it is the right file",
                path=path,
                size=most // 10**6,
            )
        )
    return data


def decode(data: bytes, name: object) -> tuple[str, str]:
    """Return the text and the encoding of UTF-8, UTF-16 or UTF-32, and refuse any other.

    For a file that will be written back, use `decode_for_rewrite`.
    """
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(
            Message(
                "this is not {encoding} text (GBK or Latin-1, perhaps)",
                hint="save the file as UTF-8",
                at=Location(str(name), line),
                encoding=error.encoding.upper(),
            )
        ) from None


def decode_for_rewrite(data: bytes, name: object) -> tuple[str, str]:
    """Return the text, with its byte order mark, and the codec that gives the same bytes back."""
    text, encoding = decode(data, name)
    if encoding not in _EXACT_CODECS:
        return text, encoding
    text = "\ufeff" + text
    return text, next(codec for codec in _EXACT_CODECS[encoding] if text.encode(codec) == data)


def clean_text(data: bytes, name: object) -> str:
    """Return the text without a byte order mark, and with `\\n` line ends."""
    text, _ = decode(data, name)
    return clean_lines(text)


def clean_lines(text: str) -> str:
    """Drop a byte order mark, and end every line with `\\n`."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def line_end(text: str) -> str:
    """Return the line end that most of the text's lines have."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def read_text(path: Path, most: int = limits.FILE) -> str:
    """Read a text file, whatever its UTF encoding and its line ends."""
    return clean_text(read_bytes(path, most), path)


def cache_folder() -> Path:
    """Return the folder for cached answers. It may not exist yet."""
    named = os.environ.get("RELNOTES_CACHE_DIR")
    if named:
        return Path(named)
    return platformdirs.user_cache_path("relnotes", appauthor=False)


def is_inside(path: Path, folder: Path) -> bool:
    """Return whether a file that a repository names stays in `folder`, links followed.

    `.git` does not count as inside: CI keeps its token there.
    """
    target = Path(os.path.realpath(path))
    root = Path(os.path.realpath(folder))
    if not target.is_relative_to(root):
        return False
    return all(part.lower() != ".git" for part in target.relative_to(root).parts)


def short_path(path: Path) -> str:
    """Return the path as its user would type it."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
