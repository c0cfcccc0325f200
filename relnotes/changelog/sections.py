"""Each release's lines in a changelog of any syntax."""

from relnotes.changelog import markers
from relnotes.changelog.outline import ReleaseSection
from relnotes.changelog.syntax import syntax_of


def release_sections(text: str, file_name: str) -> list[ReleaseSection]:
    """Return the releases in the file's order. Each spans `split_lines(text)[start:stop]`."""
    lines = markers.split_lines(text.removeprefix("\ufeff"))
    return syntax_of(text, file_name).read_outline(lines, file_name).sections
