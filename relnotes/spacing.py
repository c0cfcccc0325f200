"""Chinese has a space beside a Latin word, and none between two of its own words."""

import re

_HAN = r"[\u4e00-\u9fff]"
_WIDE = r"[\u4e00-\u9fff，。、；：（）]"
# Compiled if needed: such wide classes are slow to compile, and English needs neither.
_BOTH_WIDE = _WIDE * 2
_HAN_AND_LATIN = f"{_HAN}[A-Za-z0-9]|[A-Za-z0-9]{_HAN}"


def spaced_for(template: str, name: str, value: str) -> str:
    """Return the template with the spaces around a field that this value needs.

    A translator cannot choose them, since one field may hold `配置` or `sections`.
    """

    def respace(found: re.Match[str]) -> str:
        before = _gap(template[: found.start()][-1:] + value[:1], found[1])
        after = _gap(value[-1:] + template[found.end() :][:1], found[3])
        return before + found[2] + after

    return re.sub(rf"( ?)(\{{{name}\}})( ?)", respace, template)


def _gap(neighbours: str, written: str) -> str:
    if re.fullmatch(_BOTH_WIDE, neighbours):
        return ""
    if re.fullmatch(_HAN_AND_LATIN, neighbours):
        return " "
    return written
