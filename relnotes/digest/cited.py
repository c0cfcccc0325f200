"""The pull requests that a report names."""

import re
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Cited:
    """A pull request that a report names."""

    number: int
    repository: str | None
    url: str | None
    """Only where the report gives one: a bare number may be any repository's."""

    @property
    def reference(self) -> str:
        return f"{self.repository or ''}#{self.number}"


def find_cited(text: str) -> list[Cited]:
    """Find the pull requests that the text names outside code, each once."""
    found: dict[tuple[str | None, int], Cited] = {}
    for match in _CITED.finditer(_CODE.sub(" ", text)):
        url_repository, url_number, repository, number = match.groups()
        if url_number:
            found[url_repository, int(url_number)] = Cited(
                int(url_number), url_repository, match[0]
            )
        elif number:
            found.setdefault((repository, int(number)), Cited(int(number), repository, None))
    with_repository = {number for repository, number in found if repository}
    return [
        cited for cited in found.values() if cited.repository or cited.number not in with_repository
    ]
