"""Writing YAML that `read_yaml` reads back as it was given."""

import json
import re
from collections.abc import Mapping, Sequence

import yaml

# What needs no quotes, even inside brackets.
WORD = re.compile(r"\w[\w/-]*")
PHRASE = re.compile(r"[\w.][\w./-]*( [\w./-]+)*")
NOTHING = re.compile("(?!)")

# What JSON leaves bare, but YAML forbids or takes for a line end, or the repair would change.
_NEEDS_ESCAPE = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=[:-])[\xa0\u3000]")


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        """Write a text of several lines as a block, where it is easy to edit."""
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def document(data: Mapping[str, object]) -> str:
    """Return a whole file's text."""
    return yaml.dump(
        data,
        Dumper=_Dumper,
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=100,
    )


def inline(value: object, bare: re.Pattern[str] = PHRASE) -> str:
    """Return a value on one line. A text is put in quotes unless it matches `bare`."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        pairs = [f"{inline(key)}: {inline(item, bare)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Sequence) and not isinstance(value, str):
        return "[" + ", ".join(inline(item, bare) for item in value) + "]"
    text = str(value)
    if bare.fullmatch(text) and text != "null":
        return text
    return quoted(text)


def quoted(text: str) -> str:
    """Return a text in double quotes. It uses JSON's, since PyYAML's make an emoji unreadable."""
    as_json = json.dumps(text, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", as_json)
