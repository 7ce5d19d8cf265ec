"""Whether an upload may start: its size, the quotas on disk, and the rate of uploads."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from embalign.errors import InputError
from embalign.settings import Settings
from embalign.store.quotas import OverQuota, check_disk, check_free
from embalign.store.workspace import Workspace

_HOUR = 3600

_lock = threading.RLock()
_started: deque[tuple[float, str]] = deque()
_underway: dict[object, tuple[str, int]] = {}  # each upload's owner and size


def check(workspace: Workspace, size: int) -> None:
    settings, store = Settings(), workspace.store
    if size > settings.max_upload:
        raise InputError(
            f"These files hold {size / 1e6:,.0f} MB, and one upload may hold {settings.max_upload / 1e6:,.0f} MB. "
            "Compress them, or ask the operator to add them to the library."
        )
    with _lock:
        mine = size + sum(held for owner, held in _underway.values() if owner == workspace.owner)
        others = sum(held for owner, held in _underway.values() if owner != workspace.owner)
        check_disk(store.database, workspace.owner, mine, others)
        check_free(store.home, mine + others)
        _check_rate(recent(workspace.owner), settings.visitor_uploads_per_hour, "Each visitor")
        _check_rate(recent(), settings.instance_uploads_per_hour, "All visitors together")


@contextmanager
def admitted(workspace: Workspace, size: int) -> Iterator[None]:
    """Count the upload, and hold its room while it arrives, so that several at once cannot pass a quota."""
    held = object()
    with _lock:
        check(workspace, size)
        _started.append((time.monotonic(), workspace.owner))
        _underway[held] = (workspace.owner, size)
    try:
        yield
    finally:
        with _lock:
            del _underway[held]


def recent(owner: str | None = None) -> list[float]:
    """When each upload of the last hour began: one visitor's, or everyone's."""
    with _lock:
        while _started and _started[0][0] < time.monotonic() - _HOUR:
            _started.popleft()
        return [when for when, whose in _started if owner in (None, whose)]


def _check_rate(times: list[float], limit: int, who: str) -> None:
    if len(times) >= limit:
        minutes = math.ceil((times[-limit] + _HOUR - time.monotonic()) / 60)
        raise OverQuota(
            f"{who} may make {limit:,} uploads an hour. Try again in {minutes} min. Several files can go in one upload."
        )
