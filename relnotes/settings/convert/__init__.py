"""Other tools' config files, read as they are and turned into a config of ours."""

import re
from pathlib import Path

import yaml

from relnotes.settings.convert.github import convert_github
from relnotes.settings.convert.reader import Conversion, Reader
from relnotes.settings.convert.release_drafter import convert_drafter
from relnotes.yamlfile.nodes import read_yaml


def convert_peer(text: str, name: str) -> Conversion | None:
    """None when the file is no peer's config."""
    if "drafter" in Path(name).name.lower() or re.search(
        r'^ *"?change-template"?:|^categories:', text, re.M
    ):
        convert = convert_drafter
    elif re.search(r'^[ {]*"?changelog"? *[:：]', text, re.MULTILINE | re.IGNORECASE):
        convert = convert_github
    else:
        return None
    conversion = Conversion()
    convert(Reader(read_yaml(text, name), "", conversion), conversion)
    return conversion


def as_yaml(config: dict[str, object]) -> str:
    return yaml.safe_dump(
        config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=100
    )
