"""What the forges have answered, in SQLite. It is only ever a help: no error in it stops a run."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Any, TypeVar

from relnotes.files import cache_folder
from relnotes.messages import Message
from relnotes.records import Pull
from relnotes.reporter import Reporter

T = TypeVar("T")

# A later format gets a file of its own, so that two releases of relnotes can share the folder.
FILE_NAME = "pulls-v1.sqlite3"
FRESH_SECONDS = 3600

_SCHEMA = """CREATE TABLE IF NOT EXISTS answers (
    project TEXT NOT NULL, key TEXT NOT NULL, fetched REAL NOT NULL, pulls TEXT NOT NULL,
    PRIMARY KEY (project, key))"""
_SELECT = "SELECT fetched, pulls FROM answers WHERE project = ? AND key = ?"
_LOCK_SECONDS = 3
_NOT_DAMAGE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL")


@dataclass(frozen=True)
class CacheEntry:
    """The PRs that were stored for a key."""

    pulls: list[Pull]
    is_fresh: bool


class Cache:
    """Keys are PR numbers and commit ids. Each has the PRs that it led to, which may be none."""

    def __init__(self, project: str, reporter: Reporter) -> None:
        self._project = project
        self._reporter = reporter
        self._path = cache_folder() / FILE_NAME
        self._is_usable = True

    def get(self, keys: Collection[str]) -> dict[str, CacheEntry]:
        """Return the entries that are stored for these keys."""

        def read(database: Connection) -> dict[str, CacheEntry]:
            database.execute("BEGIN")  # One lock for all, not one for each.
            entries = {}
            for key in keys:
                row = database.execute(_SELECT, (self._project, key)).fetchone()
                entry = _decode(*row) if row else None
                if entry:
                    entries[key] = entry
            return entries

        # Path.is_file would raise for a folder that cannot be read.
        if not keys or not os.path.isfile(self._path):  # noqa: PTH113
            return {}
        return self._use(read) or {}

    def put(self, answers: Mapping[str, list[Pull]]) -> None:
        """Store each key's PRs."""
        rows = [(self._project, key, time.time(), _encode(pulls)) for key, pulls in answers.items()]
        if rows:
            self._use(lambda db: db.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows))

    def _use(self, work: Callable[[Connection], T], *, may_rebuild: bool = True) -> T | None:
        if not self._is_usable:
            return None
        try:
            # It holds private repositories' text.
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=_LOCK_SECONDS)) as db, db:
                db.execute(_SCHEMA)
                return work(db)
        except (sqlite3.Error, OSError) as error:
            if may_rebuild and _is_damage(error):
                self._reporter.note(
                    Message("the cache {path} was damaged, and is rebuilt", path=self._path)
                )
                with suppress(OSError):
                    self._path.unlink()
                return self._use(work, may_rebuild=False)
            self._is_usable = False
            self._reporter.note(
                Message(
                    "going on without the cache ({reason})",
                    hint="RELNOTES_CACHE_DIR names another folder",
                    reason=str(error),
                )
            )
            return None


def _is_damage(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, sqlite3.Error) and not name.startswith(_NOT_DAMAGE)


def _encode(pulls: list[Pull]) -> str:
    items = [asdict(pull) for pull in pulls]
    for item in items:
        if not item["stack"]:  # An earlier release passes over an entry with fields that it lacks.
            del item["stack"], item["head_commit"]
        if item["is_merged"]:
            del item["is_merged"]
    return json.dumps(items)


def _decode(fetched: float, text: str) -> CacheEntry | None:
    try:
        pulls = [_decode_pull(item) for item in json.loads(text)]
        return CacheEntry(pulls, 0 <= time.time() - fetched < FRESH_SECONDS)
    except (ValueError, TypeError, KeyError):
        return None


def _decode_pull(item: dict[str, Any]) -> Pull:
    item["labels"] = tuple(item["labels"])
    item["stack"] = tuple(item.get("stack", ()))
    return Pull(**item)
