"""Bring the catalogs of what relnotes says up to date with the code: `make messages`."""

import ast
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

import relnotes
from relnotes.cli.main import load_command, main
from relnotes.resources import TEMPLATES
from relnotes.ui_language import COMMENT, MESSAGES

PACKAGE = Path(relnotes.__file__).parent
# What stands between the items of a list, before a hint or a value, and after a heading.
SEPARATORS = (", ", "; ", ": ", ":")

MessageId = str | tuple[str, str]


def wanted() -> dict[MessageId, str]:
    """Return each message, with the file that first has it."""
    found: dict[MessageId, str] = dict.fromkeys(SEPARATORS, "messages.py")
    for command in (main, *map(load_command, main.commands)):
        texts = [command.help, command.epilog, *(getattr(p, "help", "") for p in command.params)]
        for text in filter(None, texts):
            found.setdefault(inspect.cleandoc(text), "cli")
    for path in sorted(PACKAGE.rglob("*.py")):
        for message in _messages_in(ast.parse(path.read_text("utf-8"))):
            found.setdefault(message, path.relative_to(PACKAGE).as_posix())
    for path in sorted([TEMPLATES / "workflow.yml", *(TEMPLATES / "init").iterdir()]):
        for comment in COMMENT.findall(path.read_text("utf-8")):
            found.setdefault(comment, path.relative_to(TEMPLATES).as_posix())
    return found


def read_catalog(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def update(path: Path) -> None:
    """Give the catalog exactly the code's messages, and keep their translations."""
    old = read_catalog(path)
    new = Catalog(
        old.locale,
        header_comment=old.header_comment,
        project="relnotes",
        version=relnotes.__version__,
        msgid_bugs_address="none",
        last_translator="model-written",
        language_team="none",
        fuzzy=False,
        creation_date=old.creation_date,
        revision_date=old.revision_date,
    )
    for message_id, file in wanted().items():
        known = old.get(message_id)
        is_same = known is not None and known.id == message_id
        added = new.add(message_id, known.string if is_same else None, locations=[(file, None)])
        added.flags.clear()  # Babel takes a `%` for a format of its own.
    with path.open("wb") as file:
        write_po(file, new, width=0)


def _messages_in(tree: ast.AST) -> Iterator[MessageId]:
    for call in ast.walk(tree):
        if not (isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Message"):
            continue
        named = {keyword.arg: keyword.value for keyword in call.keywords}
        plurals = _literals(named.get("plural"))
        for text in _literals(call.args[0]):
            if plurals:
                yield text, plurals[0]
            elif _needs_translating(text):
                yield text
        yield from _literals(named.get("hint"))


def _needs_translating(text: str) -> bool:
    """Return whether it is more than values, or has a count, which may need a measure word."""
    words = re.sub(r"\{[^{}]*\}", "", text)
    return "{count" in text or bool(re.search(r"[^\s.]", words))


def _literals(node: ast.AST | None) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    return []


if __name__ == "__main__":
    for catalog_path in MESSAGES.glob("*.po"):
        update(catalog_path)
