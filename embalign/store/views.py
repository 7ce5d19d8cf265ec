"""Recent states of a visitor's study. A page's address names one, so that reload and the back button keep the view."""

import hashlib
import time
from contextlib import suppress

from embalign.store.disk import DiskFull
from embalign.store.workspace import Workspace
from embalign.study import Study

_KEPT_VIEWS = 500
_KEPT_BYTES = 20_000_000


def remember(workspace: Workspace, study: Study) -> str:
    """Store this state and return its id, which means nothing to any other visitor."""
    database, text = workspace.store.database, study.model_dump_json()
    view_id = hashlib.sha256((workspace.owner + text).encode()).hexdigest()[:12]
    # On a full disk the pages go on working, and only a reload forgets the view.
    with suppress(DiskFull), database.transaction():
        database.query(
            "INSERT OR REPLACE INTO views VALUES (?, ?, ?, ?, ?)",
            workspace.owner,
            view_id,
            len(text),
            time.time(),
            text,
        )
        database.query(
            "DELETE FROM views WHERE rowid IN (SELECT rowid FROM ("
            "SELECT rowid, row_number() OVER newest AS place, sum(size) OVER newest AS total FROM views "
            "WHERE owner = ? WINDOW newest AS (ORDER BY created DESC)) WHERE place > ? OR (place > 1 AND total > ?))",
            *(workspace.owner, _KEPT_VIEWS, _KEPT_BYTES),
        )
    return view_id


def recall(workspace: Workspace, view_id: str | None = None) -> Study | None:
    """The state with this id, or the latest one."""
    rows = workspace.store.database.query(
        "SELECT study FROM views WHERE owner = ?1 AND (?2 IS NULL OR id = ?2) ORDER BY created DESC LIMIT 1",
        workspace.owner,
        view_id,
    )
    return Study.model_validate_json(rows[0]["study"]) if rows else None
