"""Workspaces expire only if the operator has set a retention period."""

import time

from embalign.settings import Settings
from embalign.store.items import is_visitor
from embalign.store.store import Store

DAY = 24 * 3600


def notice() -> str:
    """What visitors are told. Empty when nothing expires."""
    if (days := Settings().retention_days) is None:
        return ""
    return f"Your workspace and your links are deleted after {days:g} day{'s' * (days != 1)} without a visit from you."


def expire(store: Store, now: float | None = None) -> None:
    """Remove the workspaces of visitors who stayed away for the whole retention period.

    The period counts from when the operator set it, at the earliest: nobody could be told of it before.
    """
    days, announced = Settings().retention_days, store.home / "retention"
    if days is None:
        return announced.unlink(missing_ok=True)
    if not announced.exists() or announced.read_text(encoding="utf-8") != str(days):
        announced.write_text(str(days), encoding="utf-8")
    cutoff = (now or time.time()) - days * DAY
    if announced.stat().st_mtime < cutoff:
        for [owner] in store.database.query("SELECT owner FROM visitors WHERE seen < ?", cutoff):
            if is_visitor(owner):
                store.remove_owner(owner)
