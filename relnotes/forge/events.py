"""The tag or the PR that a CI job was started for."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from relnotes.conventions.merges import NUMBER
from relnotes.errors import UsageError
from relnotes.files import read_text
from relnotes.forge.parse import ItemError, parse_pull
from relnotes.messages import Message
from relnotes.records import Pull

_LONGEST_DESCRIPTION = 2700  # that GitLab puts into a variable


def tag_of_event(environ: Mapping[str, str]) -> str | None:
    """Return the full ref of the tag that the job runs for."""
    ref = environ.get("GITHUB_REF", "")
    tag = environ.get("CI_COMMIT_TAG")
    if ref.startswith("refs/tags/"):
        tag = ref.removeprefix("refs/tags/")
    return f"refs/tags/{tag}" if tag else None


def pull_of_event(environ: Mapping[str, str]) -> Pull | None:
    """Return the PR that the job runs for, from GitLab's variables or the event's file."""
    if environ.get("CI_MERGE_REQUEST_IID"):
        return _merge_request(environ)
    path = environ.get("GITHUB_EVENT_PATH")
    if not path:
        return None
    try:
        item = json.loads(read_text(Path(path))).get("pull_request")
        return parse_pull(item) if item else None
    except (ValueError, AttributeError) as error:
        reason = error.message if isinstance(error, ItemError) else str(error)
        message = Message(
            "{path} is not a CI event ({reason})",
            hint="unset GITHUB_EVENT_PATH",
            path=path,
            reason=reason,
        )
        raise UsageError(message) from None


def lacks_description(environ: Mapping[str, str]) -> bool:
    """Return whether the job is for a merge request whose description it lacks, or has in part."""
    if not environ.get("CI_MERGE_REQUEST_IID"):
        return False
    is_truncated = environ.get("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED")  # from GitLab 16.8
    if is_truncated:
        return is_truncated == "true"
    description = environ.get("CI_MERGE_REQUEST_DESCRIPTION")  # from 16.7
    return description is None or len(description) >= _LONGEST_DESCRIPTION


def _merge_request(environ: Mapping[str, str]) -> Pull:
    number = environ["CI_MERGE_REQUEST_IID"]
    if not re.fullmatch(NUMBER, number):
        raise UsageError(Message("CI_MERGE_REQUEST_IID is no number", hint="unset it"))
    title = environ.get("CI_MERGE_REQUEST_TITLE", "")
    item = {
        "number": number,
        "title": re.sub(r"(?i)^draft: *", "", title),  # The prefix is gone once it is merged.
        "labels": environ.get("CI_MERGE_REQUEST_LABELS", ""),
        "body": environ.get("CI_MERGE_REQUEST_DESCRIPTION", ""),
    }
    return parse_pull(item)
