"""A real Gitea, on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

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


@contextmanager
def running_gitea(binary):
    """Yield a client of its API, its address, and the token of its one user, `dev`."""
    address = closed_port()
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
