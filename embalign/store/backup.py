"""Copy a store while it is in use, put a copy back, and check one. A backup is itself a store."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from embalign.errors import InputError
from embalign.space import Space
from embalign.store.database import FILE, refuse_newer
from embalign.store.disk import explaining_full_disk, flush, folder_size, link_folder
from embalign.store.items import Item
from embalign.store.store import Store


def back_up(store: Store, target: Path) -> None:
    """The store at one moment, without its jobs. Writers wait only while its files get second names."""
    _require_empty(target)
    with explaining_full_disk(), store.scratch_folder() as snapshot:
        (snapshot / "files").mkdir()
        with closing(sqlite3.connect(snapshot / FILE, isolation_level=None)) as copy:
            with store.database.transaction(), closing(sqlite3.connect(store.home / FILE)) as original:
                original.backup(copy)
                for item in store.select("true"):
                    if item.folder.exists():
                        link_folder(item.folder, snapshot / "files" / item.key)
            copy.executescript("DELETE FROM jobs; VACUUM;")
        _copy(snapshot, target)


def restore(backup: Path, home: Path) -> None:
    if not (backup / FILE).is_file():
        raise InputError(f"{backup} has no {FILE}, so it is not a whole backup.")
    refuse_newer(backup / FILE)
    _require_empty(home)
    with explaining_full_disk():
        _copy(backup, home)


def faults(store: Store) -> Iterator[str]:
    """A sentence for each thing that is damaged. It reads every space whole."""
    for [finding] in store.database.query("PRAGMA integrity_check"):
        if finding != "ok":
            yield f"{FILE}: {finding}"
    for item in store.select("true"):
        if (fault := _fault(item)) and store.select("key = ?", item.key):
            yield f"The {item.kind} {item.key} of {item.owner} {fault}."


def _fault(item: Item) -> str:
    try:
        if (found := len(json.dumps(item.meta)) + folder_size(item.folder)) != item.size:
            return f"has {found:,} of its {item.size:,} bytes"
        if item.kind == "space" and Space.open(item.folder).content_hash != item.id:
            return "does not match its content hash"
    except (OSError, ValueError) as error:
        return f"does not open ({error})"
    return ""


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Name a new or empty folder; nothing was changed.")


def _copy(source: Path, target: Path) -> None:
    """The database comes last, so that a copy that was cut short lists nothing and cannot be restored."""
    target.mkdir(parents=True, exist_ok=True)
    target.chmod(0o700)
    (target / "files").mkdir()
    for folder in source.glob("files/*"):
        (target / "files" / folder.name).mkdir()
        for path in sorted(folder.rglob("*")):
            copy = target / path.relative_to(source)
            copy.mkdir() if path.is_dir() else shutil.copyfile(path, copy)
    unfinished = shutil.copyfile(source / FILE, target / "unfinished")
    flush(target)
    unfinished.rename(target / FILE)
