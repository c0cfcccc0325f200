"""The one way to change an editing file: set or remove a key, or append comments.

Every other byte stays. A key is named by its path, such as `("12", "title", "zh")`, `("12",)`
or `("base",)`.
"""

import io
import re
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from relnotes import limits
from relnotes.edits.schema import read_edits
from relnotes.errors import RelnotesError, UsageError
from relnotes.files import clean_lines, decode_for_rewrite, read_bytes, short_path
from relnotes.messages import Location, Message
from relnotes.text import normalize
from relnotes.writing import locked, write_atomically
from relnotes.yamlfile.emit import inline
from relnotes.yamlfile.nodes import Node, read_yaml
from relnotes.yamlfile.scalars import InvalidValueError, reference
from relnotes.yamlfile.splice import YamlText, append_lines

Value = str | int | bool | Sequence["Value"] | Mapping[str, "Value"]

# All about one PR, as this module writes it. With no anchor or alias, no other line depends on it.
_ONE_LINE_EDIT = re.compile(r"^([0-9]{1,6}): \{(?!.*[&*]\w).*\}$", re.MULTILINE)


def append_comments(path: Path, comments: str, *, opening: str = "") -> None:
    """Append lines of comment to a file. One that does not exist yet starts with `opening`."""
    with locked(path):
        is_new = not path.exists()
        old, encoding = (opening, "utf-8") if is_new else decode_for_rewrite(read_bytes(path), path)
        new = append_lines(old, comments)
        if new != old:  # Never write what the next command would refuse.
            read_edits(clean_lines(new), short_path(path))
        data = new.encode(encoding)
        if len(data) > limits.FILE:
            raise UsageError(
                Message(
                    "{file} would be over {size} MB, too large to read again",
                    hint="take a shorter range",
                    file=short_path(path),
                    size=limits.FILE // 10**6,
                )
            )
        if new != old or (is_new and new):
            write_atomically(path, data)


def with_key(text: str, keys: Sequence[str], value: Value | None, name: str) -> str:
    """Return an editing file's text with one key set, or removed if `value` is None.

    A mapping that a removal leaves empty goes too. It raises a UsageError if the file is wrong
    or would be, and a RelnotesError if the new text would not read back as asked.
    """
    read_edits(clean_lines(text), name)
    source = YamlText(text, name)
    before = _as_data(source.root) or {}
    wanted = _changed(before, keys, value, name)
    if wanted == before:
        return text
    new = _spliced(source, keys, value)
    if not _reads_as(new, wanted, name):
        # Full-width punctuation is read only on a line with no quotes, and some values need them.
        for key, _ in _find(source.root, keys):
            text = YamlText(text, name).with_line_repaired(key)
        new = _spliced(YamlText(text, name), keys, value)
    if not _reads_as(new, wanted, name):
        raise RelnotesError(
            Message(
                "cannot change {key} and keep the rest as it is",
                hint="change it by hand",
                at=Location(name),
                key=".".join(keys),
            )
        )
    read_edits(clean_lines(new), name)
    return new


def with_keys(text: str, values: Mapping[tuple[str, ...], Value | None], name: str) -> str:
    """Do `with_key` for each of many keys, in time that is linear in their number.

    Only the lines of the changed keys are checked as an editing file's.
    """
    by_top_key: dict[str, dict[tuple[str, ...], Value | None]] = {}
    for keys, value in values.items():
        by_top_key.setdefault(_identity(keys[0]), {})[keys] = value
    # Each key's lines are changed as a file of their own.
    with suppress(RelnotesError):
        root = read_yaml(narrowed(text, by_top_key), name)
        before = _as_data(root) or {}
        new, wanted = _with_parts_changed(text, root, before, by_top_key, name)
        if wanted == before:
            return text
        if _reads_as(narrowed(new, by_top_key), wanted, name):
            return new
    # The lines of a key do not always stand alone, as with an alias. This also places an error.
    for keys, value in values.items():
        text = with_key(text, keys, value, name)
    return text


def narrowed(text: str, changes: Container[str]) -> str:
    """Blank the lines that are plainly about other changes, so that the rest is quick to read."""
    return _ONE_LINE_EDIT.sub(lambda line: line[0] if line[1] in changes else "", clean_lines(text))


def _with_parts_changed(
    text: str,
    root: Node,
    before: dict[str, Any],
    by_top_key: Mapping[str, Mapping[tuple[str, ...], Value | None]],
    name: str,
) -> tuple[str, dict[str, Any]]:
    """Return the new text, and what it must hold."""
    lines = list(io.StringIO(text, newline=""))
    starts = [(key.where.line or 1) - 1 for key, _ in root.pairs]
    spans = dict(zip(before, pairwise([*starts, len(lines)]), strict=False))
    wanted = dict(before)
    changed_parts = []
    added = []
    for top_key, values in by_top_key.items():
        start, stop = spans.get(top_key, (0, 0))
        others = (n for n in range(start + 1, stop) if _ONE_LINE_EDIT.match(lines[n].rstrip()))
        stop = next(others, stop)
        part = "".join(lines[start:stop])
        data = {top_key: wanted.pop(top_key)} if top_key in wanted else {}
        new_pair: dict[str, Any] = {}
        for keys, value in values.items():
            changed = _changed(data, keys, value, name)
            if changed != data and stop:
                part = _spliced(YamlText(part, name), keys, value)
            elif changed != data:
                new_pair = _changed(new_pair, keys, value, name, as_given=True)
            data = changed
        wanted.update(data)
        if stop:
            lines[start:stop] = [part, *[""] * (stop - start - 1)]
            changed_parts.append(clean_lines(part) + "\n")
        elif new_pair:
            added.append(f"{inline(new_pair)[1:-1]}\n")
    read_edits("".join(changed_parts + added), name)
    return append_lines("".join(lines), "".join(added)), wanted


def _spliced(source: YamlText, keys: Sequence[str], value: Value | None) -> str:
    found = _find(source.root, keys)
    mappings = [source.root, *(node for _, node in found)]
    if value is None:
        depth = len(keys) - 1
        while depth > 0 and len(mappings[depth].pairs) == 1:
            depth -= 1
        return source.remove(mappings[depth], mappings[depth].pairs.index(found[depth]))
    missing = keys[len(found) :]
    if found and not (missing and mappings[-1].is_mapping):
        return source.replace(*found[-1], _nested(missing, value))
    return source.add(mappings[-1], missing[0], _nested(missing[1:], value))


def _find(root: Node, keys: Sequence[str]) -> list[tuple[Node, Node]]:
    """The key and the value at each step of the path, as far as the file has it."""
    found = []
    node = root
    for wanted in map(_identity, keys):
        matches = [pair for pair in node.pairs if _identity(str(pair[0].value)) == wanted]
        if not matches:
            break
        found.append(matches[-1])
        node = matches[-1][1]
    return found


def _identity(key: str) -> str:
    """Equal for all spellings of a key: `12` and `"#12"`, `zh-CN` and `zh_cn`."""
    with suppress(InvalidValueError):
        return reference(key)
    return normalize(key)


def _nested(keys: Sequence[str], value: Value) -> Value:
    for key in reversed(keys):
        value = {key: value}
    return value


def _changed(
    data: dict[str, Any],
    keys: Sequence[str],
    value: Value | None,
    name: str,
    *,
    as_given: bool = False,
) -> dict[str, Any]:
    """What the file must hold afterwards: as it will be read, or `as_given`, to be written."""
    key = keys[0] if as_given else _identity(keys[0])
    if len(keys) == 1:
        if value is not None:
            return {**data, key: value if as_given else _value_as_data(value)}
    else:
        inner = data.get(key) or {}
        if not isinstance(inner, dict):
            raise UsageError(
                Message(
                    "'{key}' holds one value, and no '{inner}'",
                    hint="change all of '{key}'",
                    at=Location(name),
                    key=keys[0],
                    inner=keys[1],
                )
            )
        new = _changed(inner, keys[1:], value, name, as_given=as_given)
        if new == inner:
            return data
        if new:
            return {**data, key: new}
    return {other: item for other, item in data.items() if other != key}


def _reads_as(text: str, wanted: dict[str, Any], name: str) -> bool:
    try:
        return (_as_data(read_yaml(clean_lines(text), name)) or {}) == wanted
    except UsageError:
        return False


def _as_data(node: Node) -> Any:
    if node.is_mapping:
        return {_identity(str(key.value)): _as_data(value) for key, value in node.pairs}
    if isinstance(node.value, list):
        return [_as_data(item) for item in node.items]
    # A `|` text at the end of a file gains a line end when a key is added below it.
    return node.value and node.value.rstrip("\n")


def _value_as_data(value: Value) -> Any:
    if isinstance(value, str):
        return value.rstrip("\n")
    if isinstance(value, Mapping):
        return {_identity(key): _value_as_data(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [_value_as_data(item) for item in value]
    return inline(value)
