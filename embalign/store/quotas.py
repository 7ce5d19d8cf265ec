"""How much of the disk a visitor, and all of them together, may fill."""

import shutil
from pathlib import Path

from pydantic import ByteSize

from embalign.errors import InputError
from embalign.settings import Settings
from embalign.store.database import Database
from embalign.store.disk import DiskFull
from embalign.store.items import is_operator


class OverQuota(InputError):
    """The same request may succeed later, or after a deletion."""


def readable(size: float) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")


def disk_used(database: Database, owner: str | None = None) -> int:
    """Bytes stored by one owner, or by all."""
    condition, parameters = ("WHERE owner = ?", [owner]) if owner else ("", [])
    return int(database.query(f"SELECT total(size) FROM items {condition}", *parameters)[0][0])


def check_disk(database: Database, owner: str, more: int = 0, others_more: int = 0) -> None:
    """Refuse if what is stored, with `more` bytes on their way from this owner, passes a quota."""
    if is_operator(owner):
        return
    settings = Settings()
    if (needed := disk_used(database, owner) + more) > settings.visitor_disk:
        raise OverQuota(
            f"Your workspace would hold {readable(needed)}, and may hold {readable(settings.visitor_disk)}. "
            "Delete something on the Workspace page, then try again."
        )
    if disk_used(database) + more + others_more > settings.instance_disk:
        raise OverQuota(
            f"All workspaces on this server together may hold {readable(settings.instance_disk)}, and this does not "
            "fit. Delete something on the Workspace page, or tell the server's operator."
        )


def check_free(home: Path, more: int = 0) -> None:
    """Refuse new work before the disk is full, so that pages and deletions go on working."""
    if shutil.disk_usage(home).free - more < Settings().keep_free:
        raise DiskFull
