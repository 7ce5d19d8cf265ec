"""The store's folder: publishing items whole, and removing them whole. It checks no rights; a Workspace does."""

import json
import secrets
import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from embalign.settings import Settings
from embalign.store.database import FILE, Database
from embalign.store.disk import discard, explaining_full_disk, folder_size, keep_reserve, link_folder, spend_reserve
from embalign.store.items import TRANSIENT, Draft, Item, NotAvailable
from embalign.store.quotas import check_disk

Listener = Callable[[set[str]], None]
_listeners: list[Listener] = []


def on_removal(listener: Listener) -> Listener:
    """Call it with the keys of removed items and the ids of removed jobs, for a higher layer to forget or stop them."""
    _listeners.append(listener)
    return listener


def open_store(home: Path | None = None) -> "Store":
    """This process's one Store for a folder, by default EMBALIGN_HOME."""
    return _open((home or Settings().home).expanduser().resolve())


def new_id() -> str:
    return secrets.token_hex(16)


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.database = Database(home / FILE)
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
            discard(folder)

    def item(self, row: sqlite3.Row) -> Item:
        return Item(**{**row, "meta": json.loads(row["meta"])}, folder=self.files / row["key"])

    def select(self, condition: str, *parameters: object) -> list[Item]:
        rows = self.database.query(f"SELECT * FROM items WHERE {condition} ORDER BY created, rowid", *parameters)
        return [self.item(row) for row in rows]

    def publish(self, owner: str, drafts: Sequence[Draft]) -> list[Item]:
        """Store all of the drafts or none. One with an id that the owner has already only gets its name and meta."""
        items: list[Item] = []
        with self.database.transaction():
            for draft in drafts:
                items.append(self._insert(owner, draft, {item.id: item.key for item in items}))
            check_disk(self.database, owner)
            self.database.query("INSERT OR IGNORE INTO visitors (owner, seen) VALUES (?, ?)", owner, time.time())
            with explaining_full_disk():
                for draft, item in zip(drafts, items, strict=True):
                    if draft.folder and not item.folder.exists():
                        # Linked, not moved: if the transaction is lost, the job that made the files still has them.
                        link_folder(draft.folder, item.folder)
        return items

    def _insert(self, owner: str, draft: Draft, earlier: dict[str, str]) -> Item:
        meta = json.dumps(draft.meta)
        size = len(meta) + (folder_size(draft.folder) if draft.folder else 0)
        [row] = self.database.query(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (owner, id) DO UPDATE SET "
            "name = excluded.name, meta = excluded.meta, created = excluded.created, "
            "size = size - length(meta) + length(excluded.meta) RETURNING *",
            *(new_id(), owner, draft.id, draft.kind, draft.name, meta, size, time.time()),
        )
        for parent in (earlier.get(parent, parent) for parent in draft.parents if not parent.startswith("demo-")):
            if not self.select("key = ?", parent):
                raise NotAvailable("data")
            self.database.query("INSERT OR IGNORE INTO derivations VALUES (?, ?)", row["key"], parent)
        return self.item(row)

    def remove(self, keys: Sequence[str], *, sparing_job: str = "") -> None:
        """Remove these items, whatever was derived from them, and the links, views and jobs that name them."""
        spend_reserve(self.home)
        with self.database.transaction():
            doomed = self.select(
                "key IN (WITH RECURSIVE doomed(key) AS (SELECT value FROM json_each(?) "
                "UNION SELECT child FROM derivations JOIN doomed ON parent = key) SELECT key FROM doomed)",
                json.dumps(list(keys)),
            )
            for item in doomed:
                jobs = self.database.query(
                    "SELECT id FROM jobs WHERE id != ? AND (instr(plan, ?) OR (owner = ? AND instr(outputs, ?)))",
                    *(sparing_job, item.key, item.owner, json.dumps(item.id)),
                )
                self.remove_jobs([job["id"] for job in jobs])
                self._remove_rows(item)
            self._discard_after_commit(self.files, {item.key for item in doomed})

    def _remove_rows(self, item: Item) -> None:
        showing = "SELECT token FROM link_items WHERE key = ?1"
        if item.kind in ("space", "collection"):
            # Only the views of those who had this copy: someone else's equal content has the same id.
            self.database.query(
                f"DELETE FROM views WHERE owner IN (SELECT ?2 UNION SELECT owner FROM link_visitors "
                f"WHERE token IN ({showing})) AND instr(study, ?3)",
                *(item.key, item.owner, json.dumps(item.id)),
            )
        self.database.query(f"DELETE FROM links WHERE token IN ({showing})", item.key)
        self.database.query("DELETE FROM items WHERE key = ?", item.key)

    def remove_jobs(self, job_ids: Collection[str]) -> None:
        """Stop these jobs, and remove their rows and their files."""
        with self.database.transaction():
            for job_id in job_ids:
                self.database.query("DELETE FROM jobs WHERE id = ?", job_id)
            self._discard_after_commit(self.jobs, set(job_ids))

    def _discard_after_commit(self, parent: Path, names: set[str]) -> None:
        def forget() -> None:
            for listener in _listeners:
                listener(names)
            for name in names:
                discard(parent / name)
            self.database.scrub()

        if names:
            self.database.after_commit(forget)

    def remove_owner(self, owner: str) -> None:
        with self.database.transaction():
            self.remove_jobs([job["id"] for job in self.database.query("SELECT id FROM jobs WHERE owner = ?", owner)])
            self.remove([item.key for item in self.select("owner = ?", owner)])
            for table in ("views", "links", "link_visitors", "visitors"):
                self.database.query(f"DELETE FROM {table} WHERE owner = ?", owner)
            self.database.after_commit(self.database.scrub)

    @property
    def transient_owner(self) -> str:
        """An owner for a command's working items, which do not outlive this process."""
        return TRANSIENT + self.coordinator

    def clear_leftovers(self) -> None:
        """Remove what killed processes left half done, sparing work that is still running."""
        for [owner] in self.database.query("SELECT owner FROM items UNION SELECT owner FROM jobs"):
            if owner.startswith(TRANSIENT) and not self.is_alive(owner.removeprefix(TRANSIENT)):
                self.remove_owner(owner)
        # Publishing fills a folder inside its transaction, so none can be seen here before its row.
        with self.database.transaction():
            rows = self.database.query(
                "SELECT key FROM items UNION SELECT id FROM jobs WHERE state IN ('queued', 'running')"
            )
            known = {row[0] for row in rows}
            leftovers = [path for path in (*self.files.iterdir(), *self.jobs.iterdir()) if path.name not in known]
            leftovers += [path for path in self.scratch.iterdir() if not self.is_alive(path.name)]
            for lock in list(self.locks.iterdir()):
                if not self.is_alive(lock.name):
                    lock.unlink(missing_ok=True)
        for path in leftovers:
            discard(path)
        keep_reserve(self.home)


_open = cache(Store)
