import os
import shutil
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from relnotes.net import session
from tests.support.builder import History, git
from tests.support.gitea import running_gitea
from tests.support.github import TOKEN, GitHub

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ORIGINS = {
    "oneflow": "https://github.com/Oneflow-Inc/oneflow",
    "vllm-ascend": "https://github.com/vllm-project/vllm-ascend",
    "fastdeploy": "https://github.com/PaddlePaddle/FastDeploy",
    "pyg": "https://github.com/pyg-team/pytorch_geometric",
    "sa-token": "https://gitee.com/dromara/sa-token",
    "libuv": "https://github.com/libuv/libuv",
    "ipython": "https://github.com/ipython/ipython",
    "rust-clippy": "https://github.com/rust-lang/rust-clippy",
    "etcd": "https://github.com/etcd-io/etcd",
    "vant": "https://github.com/youzan/vant",
    "nacos": "https://github.com/alibaba/nacos",
    "flax": "https://github.com/google/flax",
    "mmengine": "https://github.com/open-mmlab/mmengine",
}


@pytest.fixture(scope="session", autouse=True)
def _no_outside_world(tmp_path_factory):
    """No user's git config, CI variable, token or proxy reaches a test, and no test the network."""
    connect, look_up = socket.socket.connect, socket.getaddrinfo

    def check(host):
        assert host in ("127.0.0.1", "localhost", "::1"), f"a test tried to reach {host}"

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(
                (
                    "GIT_",
                    "GITHUB_",
                    "GH_",
                    "RELNOTES_MAX",
                    "RELNOTES_LANG",
                    "CI_",
                    "GITLAB_",
                    "GITE",
                    "FORGEJO_",
                )
            ) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name in ("WRITER", "WRITER_KEY", "TRANSLATE_KEY", "ENDPOINT", "MODEL"):
            patch.delenv(f"RELNOTES_{name}", raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GH_CONFIG_DIR", str(tmp_path_factory.mktemp("gh")))
        patch.setenv("RELNOTES_LOCK_DIR", str(tmp_path_factory.mktemp("locks")))
        patch.setenv("GH_TELEMETRY", "false")
        patch.setenv("GH_NO_UPDATE_NOTIFIER", "1")
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_ALLOW_PROTOCOL", "file")
        patch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Dev One")
            patch.setenv(f"GIT_{role}_EMAIL", "dev@example.invalid")
        patch.setattr(socket.socket, "connect", lambda s, to: check(to[0]) or connect(s, to))
        patch.setattr(socket, "getaddrinfo", lambda h, *a, **k: check(h) or look_up(h, *a, **k))
        yield


@pytest.fixture(autouse=True)
def cache_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("RELNOTES_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("RELNOTES_TEST_NO_SKIPS"):
        reason = report.longrepr[2]
        if "RELNOTES_TEST_SHARED" not in reason:
            report.outcome, report.longrepr = "failed", f"skipped in CI: {reason}"
    return report


@pytest.fixture
def empty(tmp_path):
    history = History(tmp_path / "repo")
    yield history
    history.close()


@pytest.fixture
def repo(empty):
    """A repository whose one commit is tagged v1.0.0."""
    empty.release("v1.0.0", "Start")
    return empty


@pytest.fixture(scope="session")
def shared():
    folder = os.environ.get("RELNOTES_TEST_SHARED")
    if not folder:
        pytest.skip("RELNOTES_TEST_SHARED does not name the folder of real histories")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real(shared, tmp_path_factory):
    """Clones a real history by its name, once."""
    folder = tmp_path_factory.mktemp("real")

    def clone(name):
        if not (folder / name).exists():
            git(folder, "clone", "-q", "-n", shared / "histories" / f"{name}.bundle", name)
            git(folder / name, "remote", "set-url", "origin", ORIGINS[name])
        return folder / name

    return clone


@pytest.fixture
def github(monkeypatch):
    """A stand-in GitHub for acme/widget, which relnotes is pointed at, with a token."""
    with GitHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield server


@pytest.fixture
def anonymous(github, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    return github


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the code under test asked to sleep, without the sleeping."""
    asked = []
    clock = SimpleNamespace(sleep=asked.append, time=time.time, monotonic=time.monotonic)
    monkeypatch.setattr(session, "time", clock)
    return asked


@pytest.fixture
def program():
    def find(name):
        return shutil.which(name) or pytest.skip(f"{name} is not on PATH")

    return find


@pytest.fixture
def gitea(program):
    with running_gitea(program("gitea")) as server:
        yield server
