"""The PR that a CI job was started for."""

import json
from collections.abc import Mapping
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.pulls_file import parse_pull
from relnotes.records import Pull


def pull_of_event(environ: Mapping[str, str]) -> Pull | None:
    path = environ.get("GITHUB_EVENT_PATH")
    if not path:
        return None
    try:
        item = json.loads(read_text(Path(path))).get("pull_request")
        return parse_pull(item) if item else None
    except (ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not a CI event ({error}); unset GITHUB_EVENT_PATH") from None
