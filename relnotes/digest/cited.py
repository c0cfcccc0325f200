"""The pull requests that a report names."""

import re
from typing import NamedTuple

from relnotes.conventions.references import PULL_FOLDER

_NAME = r"[A-Za-z0-9_.-]{1,100}"
_NUMBER = r"([0-9]{1,9})(?![0-9A-Za-z])"
_CITED = re.compile(
    rf"https?://[A-Za-z0-9.:-]{{1,200}}/({_NAME}(?:/{_NAME}){{1,6}}?)"
    rf"(?:/-)?/{PULL_FOLDER}/{_NUMBER}"
    rf"|https?://[!-(*-~]+"  # A `#12` in another address is no PR,
    r"|#[0-9]{1,9}\]\([^()\s]{0,300}/issues/"  # nor is one that links to an issue.
    rf"|(?:(?<![A-Za-z0-9_./-])({_NAME}/{_NAME}))?(?<!&)(?<!(?i:issue))#{_NUMBER}"
)
_CODE = re.compile(r"```[^`]*```|`[^`\n]*`")


class Cited(NamedTuple):
    number: int
    repository: str | None
    url: str | None
    """Only where the report gives one: a bare number may be any repository's."""

    @property
    def reference(self) -> str:
        return f"{self.repository or ''}#{self.number}"


def find_cited(text: str) -> list[Cited]:
    found: dict[tuple[str | None, int], Cited] = {}
    for match in _CITED.finditer(_CODE.sub(" ", text)):
        if match[2]:
            found[match[1], int(match[2])] = Cited(int(match[2]), match[1], match[0])
        elif match[4]:
            found.setdefault((match[3], int(match[4])), Cited(int(match[4]), match[3], None))
    placed = {number for repository, number in found if repository}
    return [cited for cited in found.values() if cited.repository or cited.number not in placed]
