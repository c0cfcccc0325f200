import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from relnotes.forge.cache import FILE_NAME
from tests.support.checks import call, run, titles
from tests.support.github import GitHub
from tests.support.server import closed_port


@pytest.fixture
def repo(repo, github):
    repo.commits("direct", "issue (#2)", "git (#1)")
    github.pull(1, "First")
    return repo


def execute(cache_dir, script):
    cache_dir.mkdir(exist_ok=True)
    with closing(sqlite3.connect(cache_dir / FILE_NAME)) as database:
        database.executescript(script)


def test_a_second_run_and_an_offline_one_make_no_request(repo, github):
    first = repo.online()
    github.requests.clear()
    assert (repo.online(), repo.notes(), github.requests) == (first, first, [])


def test_entries_age_but_offline_takes_any(repo, github, cache_dir):
    repo.online()
    github.pull(1, "Edited")
    execute(cache_dir, "UPDATE answers SET fetched = fetched - 3601")
    assert (titles(repo.notes())[0], titles(repo.online())[0]) == ("First", "Edited")


def test_refresh_and_publish_see_current_data(repo, github):
    repo.online()
    github.pull(1, "Edited")
    assert titles(repo.online(refresh=True))[0] == "Edited"
    github.pull(1, "Edited again")
    call(repo, "publish", "--name", "v2.0")
    assert "Edited again" in github.releases[0]["body"]


def test_old_data_serves_when_the_forge_fails(repo, github):
    repo.online()
    github.name = "acme/gone"
    release = repo.online(refresh=True)
    assert titles(release)[0] == "First"
    assert "3 have older data from the cache" in release.warnings[-1]


def test_servers_do_not_share_entries(repo, monkeypatch):
    repo.online()
    with GitHub() as other:
        other.pull(1, "Another server's")
        monkeypatch.setenv("GITHUB_API_URL", other.url)
        assert titles(repo.online())[0] == "Another server's"


@pytest.mark.parametrize("damage", ["junk", "cut", "table", "row"])
def test_a_damaged_cache_is_rebuilt(repo, github, cache_dir, damage):
    repo.online()
    path = cache_dir / FILE_NAME
    if damage in ("junk", "cut"):
        path.write_bytes(b"junk" * 999 if damage == "junk" else path.read_bytes()[:5000])
    elif damage == "table":
        execute(cache_dir, "DROP TABLE answers; CREATE TABLE answers (x)")
    else:
        execute(cache_dir, "UPDATE answers SET pulls = '[{'")
    assert titles(repo.online())[0] == "First"
    github.requests.clear()
    assert (titles(repo.online())[0], github.requests) == ("First", [])


def test_an_unwritable_cache_is_done_without(repo, cache_dir):
    cache_dir.write_text("a file, where a folder should be")
    result = call(repo)
    assert (result.exit_code, "First" in result.stdout) == (0, True)
    assert result.stderr.count("without the cache") == 1


def test_parallel_runs(repo, github):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda folder: run("--refresh", cwd=folder), [repo.path] * 4))
    assert {(done.returncode, "First" in done.stdout, "cache" in done.stderr) for done in runs} == {
        (0, True, False)
    }


def test_a_writer_that_is_killed_leaves_what_was_there(repo, github, cache_dir):
    first = repo.online()
    dies = (
        "import os, sqlite3, sys; d = sqlite3.connect(sys.argv[1]);"
        "d.execute('PRAGMA cache_size=1');"
        "d.execute('UPDATE answers SET pulls = zeroblob(500000)'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", dies, cache_dir / FILE_NAME], check=False)
    assert (cache_dir / f"{FILE_NAME}-journal").exists()
    assert repo.notes() == first


def test_format_1_opens(repo, cache_dir, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", address := closed_port())
    pulls = (
        '[{"number":1,"title":"Kept","labels":["op"],"author":"a","body":"","merge_commit":null}]'
    )
    assert FILE_NAME == "pulls-v1.sqlite3"
    execute(
        cache_dir,
        "CREATE TABLE answers (project, key, fetched, pulls, PRIMARY KEY (project, key));"
        f"INSERT INTO answers VALUES ('{address}/acme/widget', '1', 0, '{pulls}')",
    )
    assert (titles(repo.notes())[0], repo.notes().entries[0].section) == ("Kept", "op")
