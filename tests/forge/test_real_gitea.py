"""The whole job on a real Gitea, on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from tests.support.builder import git
from tests.support.checks import Rendered, run
from tests.support.server import closed_port

SETTINGS = """
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
"""
NOBODY = 65534


def eventually(attempt):
    """Gitea starts, and checks a PR for conflicts, in the background."""
    for _ in range(600):
        try:
            if (response := attempt()).is_success:
                return response
        except httpx.TransportError:
            pass
        time.sleep(0.1)
    raise AssertionError("Gitea never became ready")


@pytest.fixture
def gitea(program):
    binary, address = program("gitea"), closed_port()
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "custom/conf").mkdir(parents=True)
        (Path(home) / "custom/conf/app.ini").write_text(
            SETTINGS.format(port=address.rpartition(":")[2])
        )
        options = {"cwd": home, "env": {"HOME": home, "GITEA_WORK_DIR": home, "PATH": os.defpath}}
        if os.geteuid() == 0:  # It refuses to run as root, and `nobody` must be able to reach it.
            binary = shutil.copy(binary, home)
            for path in (Path(home), *Path(home).rglob("*")):
                os.chown(path, NOBODY, NOBODY)
            options |= {"user": NOBODY, "group": NOBODY}

        def command(words):
            return subprocess.run(
                [binary, *words.split()], capture_output=True, check=True, **options
            )

        command("migrate")
        command(
            "admin user create --username dev --email dev@example.invalid "
            "--random-password --must-change-password=false"
        )
        token = (
            command("admin user generate-access-token --username dev --scopes all --raw")
            .stdout.split()[-1]
            .decode()
        )
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        headers = {"Authorization": f"token {token}"}
        with subprocess.Popen([binary, "web"], **quiet, **options) as server:
            try:
                with httpx.Client(base_url=f"{address}/api/v1", headers=headers, timeout=60) as api:
                    eventually(lambda: api.get("/version"))
                    yield api, address, token
            finally:
                server.kill()


def test_labelled_prs_of_each_merge_style_make_one_draft(gitea, tmp_path):
    api, address, token = gitea

    def post(route, **body):
        return api.post(f"/repos/dev/demo/{route}", json=body).raise_for_status().json()

    api.post("/user/repos", json={"name": "demo", "auto_init": True, "default_branch": "main"})
    post("tags", tag_name="v1.0.0", target="main")
    for style, label in (("squash", "op"), ("merge", "system"), ("rebase", "eager")):
        label_id = post("labels", name=label, color="#336699")["id"]
        post(
            f"contents/{style}1",
            content="eA==",
            message=f"{style} one",
            branch="main",
            new_branch=style,
        )
        post(f"contents/{style}2", content="eA==", message=f"{style} two", branch=style)
        number = post("pulls", head=style, base="main", title=f"By {style}", labels=[label_id])[
            "number"
        ]
        eventually(lambda: api.post(f"/repos/dev/demo/pulls/{number}/merge", json={"Do": style}))  # noqa: B023
    post("tags", tag_name="v1.1.0", target="main")
    git(
        tmp_path,
        "clone",
        "-q",
        f"{address}/dev/demo.git",
        env=os.environ | {"GIT_ALLOW_PROTOCOL": "http"},
    )

    def publish():
        done = run(
            "publish",
            "--strict",
            cwd=tmp_path / "demo",
            env={"GITEA_SERVER_URL": address, "GITEA_TOKEN": token},
        )
        assert done.returncode == 0, done.stderr
        (draft,) = api.get("/repos/dev/demo/releases").json()
        return draft

    draft = publish()
    page = Rendered(draft["body"])
    assert page.items() == ["[op] By squash #1", "[system] By merge #2", "[eager] By rebase #3"]
    assert (draft["draft"], page.links[0]) == (True, f"{address}/dev/demo/pulls/1")
    api.patch(
        f"/repos/dev/demo/releases/{draft['id']}", json={"body": f"Typed.\r\n\r\n{draft['body']}"}
    )
    api.patch("/repos/dev/demo/pulls/1", json={"title": "Renamed"})
    lines = [text for _, text in Rendered(publish()["body"]).lines]
    assert (lines[0], "[op] Renamed #1" in lines) == ("Typed.", True)
