"""The tag or the PR that a CI job was started for."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.base import NUMBER
from relnotes.forge.parse import parse_pull
from relnotes.records import Pull


def tag_of_event(environ: Mapping[str, str]) -> str | None:
    ref = environ.get("GITHUB_REF", "")
    tag = (
        ref.removeprefix("refs/tags/")
        if ref.startswith("refs/tags/")
        else environ.get("CI_COMMIT_TAG")
    )
    return f"refs/tags/{tag}" if tag else None


def pull_of_event(environ: Mapping[str, str]) -> Pull | None:
    if number := environ.get("CI_MERGE_REQUEST_IID"):
        if not re.fullmatch(NUMBER, number):
            raise UsageError("CI_MERGE_REQUEST_IID is no number; unset it")
        keys = {"title": "TITLE", "labels": "LABELS", "body": "DESCRIPTION"}
        fields = {key: environ.get(f"CI_MERGE_REQUEST_{name}", "") for key, name in keys.items()}
        fields["title"] = re.sub(r"(?i)^draft: *", "", fields["title"])  # Gone once it is merged.
        return parse_pull({"number": number, **fields})
    path = environ.get("GITHUB_EVENT_PATH")
    if not path:
        return None
    try:
        item = json.loads(read_text(Path(path))).get("pull_request")
        return parse_pull(item) if item else None
    except (ValueError, AttributeError) as error:
        raise UsageError(f"{path} is not a CI event ({error}); unset GITHUB_EVENT_PATH") from None
