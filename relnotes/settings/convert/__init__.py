"""Other tools' config files, read as they are and turned into a config of ours."""

import re
from pathlib import Path

from relnotes.settings.convert.github import convert_github
from relnotes.settings.convert.reader import Conversion, Reader
from relnotes.settings.convert.release_drafter import convert_drafter
from relnotes.yamlfile.nodes import read_yaml

_DRAFTER_KEY = re.compile(r'^ *"?change-template"?:|^categories:', re.MULTILINE)
_GITHUB_KEY = re.compile(r'^[ {]*"?changelog"? *[:：]', re.MULTILINE | re.IGNORECASE)


def convert_config(text: str, name: str) -> Conversion | None:
    """Convert a config of GitHub or Release Drafter. Return None for any other file."""
    if "drafter" in Path(name).name.lower() or _DRAFTER_KEY.search(text):
        convert = convert_drafter
    elif _GITHUB_KEY.search(text):
        convert = convert_github
    else:
        return None
    conversion = Conversion()
    convert(Reader(read_yaml(text, name), "", conversion), conversion)
    return conversion
