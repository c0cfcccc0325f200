"""Reading files as people save them."""

import codecs
import os
from pathlib import Path

from relnotes import limits
from relnotes.errors import UsageError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_bytes(path: Path, most: int = limits.FILE) -> bytes:
    try:
        with path.open("rb") as file:
            is_too_long = os.fstat(file.fileno()).st_size > most
            data = b"" if is_too_long else file.read(most + 1)  # A pipe tells no size.
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}; check the path") from None
    if is_too_long or len(data) > most:
        raise UsageError(f"{path} is over {most // 10**6} MB; check that it is the right file")
    return data


def decode(data: bytes, name: object) -> tuple[str, str]:
    """The text, with any byte order mark still in it, and its encoding."""
    encoding = next((codec for mark, codec in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    encoding = encoding or "utf-8"
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{name}:{line}: this is not {encoding.upper()} text (GBK or Latin-1, perhaps); "
            "save the file as UTF-8"
        ) from None


def clean_text(data: bytes, name: object) -> str:
    """The text without a byte order mark, and with `\\n` line ends."""
    text, _ = decode(data, name)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, most: int = limits.FILE) -> str:
    return clean_text(read_bytes(path, most), path)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a file that a repository names stays in `folder`, links followed.

    `.git` does not count as inside: CI keeps its token there.
    """
    target, root = Path(os.path.realpath(path)), Path(os.path.realpath(folder))
    return target.is_relative_to(root) and not any(
        part.lower() == ".git" for part in target.relative_to(root).parts
    )


def short_path(path: Path) -> str:
    """The path as its user would type it."""
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)
