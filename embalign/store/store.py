"""The store's folder: publishing items whole, and removing them whole. It checks no rights; a Workspace does."""

import json
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from embalign.settings import Settings
from embalign.store.database import Database
from embalign.store.items import Draft, Item

# Called with the keys of removed items, so that higher layers can forget what they cached from them.
removal_listeners: list[Callable[[set[str]], None]] = []


def open_store(home: Path | None = None) -> "Store":
    """This process's one Store for a folder, by default EMBALIGN_HOME."""
    return _open((home or Settings().home).expanduser().resolve())


def new_id() -> str:
    return secrets.token_hex(16)


def folder_size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = Database(home / "store.sqlite")
        self.files, self.jobs, self.scratch, self.locks = (home / n for n in ("files", "jobs", "scratch", "locks"))
        for folder in (self.files, self.jobs, self.scratch, self.locks):
            folder.mkdir(exist_ok=True)
        # The system frees this lock however the process ends, which tells others what it left behind.
        self.coordinator = new_id()
        self._alive = FileLock(self.locks / self.coordinator, thread_local=False)
        with self.database.transaction():
            self._alive.acquire()

    def is_alive(self, coordinator: str) -> bool:
        try:
            with FileLock(self.locks / coordinator, timeout=0):
                return coordinator == self.coordinator
        except Timeout:
            return True

    @contextmanager
    def scratch_folder(self) -> Iterator[Path]:
        """An empty folder on the store's disk, removed afterwards even if this process is killed."""
        folder = self.scratch / self.coordinator / new_id()
        folder.mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def item(self, row: sqlite3.Row) -> Item:
        return Item(**{**row, "meta": json.loads(row["meta"])}, folder=self.files / row["key"])

    def select(self, condition: str, *parameters: object) -> list[Item]:
        rows = self.database.query(f"SELECT * FROM items WHERE {condition} ORDER BY created, rowid", *parameters)
        return [self.item(row) for row in rows]

    def publish(self, owner: str, drafts: Sequence[Draft]) -> list[Item]:
        """Store all of the drafts or none. One with an id that the owner has already only gets its name and meta."""
        with self.database.transaction():
            return [self._publish(owner, draft) for draft in drafts]

    def _publish(self, owner: str, draft: Draft) -> Item:
        key = new_id()
        size = len(json.dumps(draft.meta)) + (folder_size(draft.folder) if draft.folder else 0)
        [row] = self.database.query(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (owner, id) DO UPDATE SET name = excluded.name, meta = excluded.meta RETURNING *",
            *(key, owner, draft.id, draft.kind, draft.name, json.dumps(draft.meta), size, time.time()),
        )
        if draft.folder and row["key"] == key:
            # Linked, not moved: if the transaction is lost, the job that made the files still has them.
            shutil.copytree(draft.folder, self.files / key, copy_function=os.link)
        for parent in draft.parents:
            self.database.query("INSERT OR IGNORE INTO derivations VALUES (?, ?)", row["key"], parent)
        return self.item(row)

    def remove(self, keys: Sequence[str]) -> None:
        """Remove these items, whatever was derived from them, and the links that showed them."""
        with self.database.transaction():
            rows = self.database.query(
                "WITH RECURSIVE doomed(key) AS (SELECT value FROM json_each(?) "
                "UNION SELECT child FROM derivations JOIN doomed ON parent = key) SELECT key FROM doomed",
                json.dumps(list(keys)),
            )
            doomed = {row["key"] for row in rows}
            for key in doomed:
                self.database.query(
                    "DELETE FROM links WHERE token IN (SELECT token FROM link_items WHERE key = ?)", key
                )
                self.database.query("DELETE FROM items WHERE key = ?", key)
        for listener in removal_listeners:
            listener(doomed)
        for key in doomed:
            shutil.rmtree(self.files / key, ignore_errors=True)

    def remove_owner(self, owner: str) -> None:
        self.remove([item.key for item in self.select("owner = ?", owner)])
        with self.database.transaction():
            for table in ("views", "links", "link_visitors", "visitors"):
                self.database.query(f"DELETE FROM {table} WHERE owner = ?", owner)
            jobs = self.database.query("DELETE FROM jobs WHERE owner = ? RETURNING id", owner)
        for job in jobs:
            shutil.rmtree(self.jobs / job["id"], ignore_errors=True)

    @property
    def transient_owner(self) -> str:
        """An owner for a command's working items, which do not outlive this process."""
        return f"transient-{self.coordinator}"

    def clear_leftovers(self) -> None:
        """Remove what killed processes left half done, sparing work that is still running."""
        owners = "SELECT owner FROM items UNION SELECT owner FROM jobs"
        for [owner] in self.database.query(f"SELECT owner FROM ({owners}) WHERE owner LIKE 'transient-%'"):
            if not self.is_alive(owner.removeprefix("transient-")):
                self.remove_owner(owner)
        # Publishing fills a folder inside its transaction, so none can be seen here before its row.
        with self.database.transaction():
            known = {row[0] for row in self.database.query("SELECT key FROM items UNION SELECT id FROM jobs")}
            leftovers = [path for path in (*self.files.iterdir(), *self.jobs.iterdir()) if path.name not in known]
            leftovers += [path for path in self.scratch.iterdir() if not self.is_alive(path.name)]
            for lock in list(self.locks.iterdir()):
                if not self.is_alive(lock.name):
                    lock.unlink(missing_ok=True)
        for path in leftovers:
            shutil.rmtree(path, ignore_errors=True)


_open = cache(Store)
