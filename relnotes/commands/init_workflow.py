"""The file that runs relnotes in a forge's own CI."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relnotes.commands.init_tags import as_glob, as_regex
from relnotes.forge.gitea import GITEA
from relnotes.forge.github import GITHUB
from relnotes.forge.gitlab import GITLAB
from relnotes.messages import Message
from relnotes.resources import TEMPLATES
from relnotes.ui_language import with_localized_comments
from relnotes.workspace import Workspace
from relnotes.yamlfile import emit

_NAME = "release-notes.yml"
_ACTION = "OWNER/relnotes@REF"
_GITLAB_CI = ".gitlab-ci.yml"
_GITLAB_INCLUDE = f".gitlab/{_NAME}"
# Each reads only the first of these that exists, so a new folder would turn off the others.
_GITEA_FOLDERS = (".gitea/workflows", ".github/workflows")
_FORGEJO_FOLDERS = (".forgejo/workflows", *_GITEA_FOLDERS)
_PUT_SOURCE = Message("put your copy of relnotes in place of RELNOTES_URL and RELNOTES_COMMIT")


@dataclass(frozen=True)
class Workflow:
    path: str
    text: str
    to_do: Message | None
    """What a person must do before it runs."""


def starter_workflow(
    workspace: Workspace, tag_patterns: Sequence[str], action: str | None
) -> Workflow | None:
    """Return the forge's workflow for the project's tags, or None where there is no recipe."""
    forge = workspace.site.forge
    if forge is GITHUB:
        return _for_github(tag_patterns, action)
    if forge is GITLAB:
        return _for_gitlab(workspace.repository.root, tag_patterns)
    if forge is GITEA:
        text = _with_tags(_template("init/gitea.yml"), [as_glob(one) for one in tag_patterns])
        return Workflow(f"{_gitea_folder(workspace)}/{_NAME}", text, _PUT_SOURCE)
    return None


def _for_github(tag_patterns: Sequence[str], action: str | None) -> Workflow:
    path = f".github/workflows/{_NAME}"
    text = _with_tags(_template("workflow.yml"), tag_patterns)
    if not action:
        return Workflow(path, text, Message("put your copy of relnotes in its last line"))
    return Workflow(path, re.sub(rf" *#.*\n(.*){_ACTION}", lambda row: row[1] + action, text), None)


def _for_gitlab(root: Path, tag_patterns: Sequence[str]) -> Workflow:
    text = _template("init/gitlab.yml")
    if tag_patterns:
        tags = "|".join(map(as_regex, tag_patterns))
        text = re.sub(r"(?<==~ ).*", lambda _: f"/^({tags})/", text)
    main = root / _GITLAB_CI
    # A file that has the jobs already needs no second one.
    if not main.is_file() or b"\n.relnotes:" in b"\n" + main.read_bytes():
        return Workflow(_GITLAB_CI, text, _PUT_SOURCE)
    to_do = Message(
        "add `include: [{file}]` to {main}, and put your copy of relnotes in place of "
        "RELNOTES_URL and RELNOTES_COMMIT",
        file=_GITLAB_INCLUDE,
        main=_GITLAB_CI,
    )
    return Workflow(_GITLAB_INCLUDE, text, to_do)


def _gitea_folder(workspace: Workspace) -> str:
    root = workspace.repository.root
    project = workspace.site.project
    is_forgejo = (
        (workspace.settings.forge or "").startswith("forgejo")
        or (project is not None and project.host == "codeberg.org")
        or (root / ".forgejo").is_dir()
    )
    folders = _FORGEJO_FOLDERS if is_forgejo else _GITEA_FOLDERS
    return next((folder for folder in folders if (root / folder).is_dir()), folders[0])


def _template(name: str) -> str:
    return with_localized_comments((TEMPLATES / name).read_text("utf-8"))


def _with_tags(text: str, patterns: Sequence[str]) -> str:
    if not patterns:
        return text
    return re.sub(r"(?<=    tags: ).*", lambda _: emit.inline(list(patterns)), text)
