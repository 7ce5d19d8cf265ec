"""The one table of jobs."""

import json
import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from embalign.jobs.plan import Plan
from embalign.jobs.worker import Failure, drafts_of, output_folder
from embalign.store.items import COMMON, Draft, Kind
from embalign.store.store import Store

State = Literal["queued", "running", "done", "failed"]

_KEPT_RESULTS = 300


@dataclass(frozen=True)
class Job:
    """A job's row at the moment that it was read. `outputs` holds the kind and id of each item that it stored."""

    id: str
    owner: str
    publish_to: str
    key: str
    kind: str
    title: str
    state: State
    coordinator: str
    attempts: int
    error: str
    error_kind: str
    outputs: list[tuple[Kind, str]]
    created: float
    started: float | None
    plan: Plan
    folder: Path

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")


def select(store: Store, condition: str, *parameters: object) -> list[Job]:
    rows = store.database.query(f"SELECT * FROM jobs WHERE {condition} ORDER BY created", *parameters)
    return [_job(store, row) for row in rows]


def _job(store: Store, row: sqlite3.Row) -> Job:
    parsed = {"outputs": json.loads(row["outputs"]), "plan": Plan.model_validate_json(row["plan"])}
    return Job(**{**row, **parsed}, folder=store.jobs / row["id"])


def complete(store: Store, job: Job) -> None:
    """Store what the tasks made and mark the job done, in one transaction. A cancelled job stores nothing."""
    plan = job.plan
    with store.database.transaction():
        if not store.database.query("SELECT 1 FROM jobs WHERE id = ?", job.id):
            return
        if plan.kind == "result":
            folder = output_folder(job.folder, plan.tasks[-1].name)
            drafts = [Draft(kind="result", id=job.key, name=plan.title, folder=folder, parents=plan.inputs)]
        else:
            drafts = [draft for task in plan.tasks for draft in drafts_of(job.folder, task)]
        outputs = [[item.kind, item.id] for item in store.publish(job.publish_to, drafts)]
        store.database.query("UPDATE jobs SET state = 'done', outputs = ? WHERE id = ?", json.dumps(outputs), job.id)
        if plan.kind == "result":  # the stored result is all that anyone will ask for
            store.database.query("DELETE FROM jobs WHERE id = ?", job.id)
    shutil.rmtree(job.folder, ignore_errors=True)
    # Results can be computed again, so only the newest are kept.
    results = store.select("owner = ? AND kind = 'result'", job.publish_to)
    kept = _KEPT_RESULTS * (10 if job.publish_to == COMMON else 1)
    store.remove([*plan.consumes, *(item.key for item in results[:-kept])])


def fail(store: Store, job: Job, failure: Failure) -> None:
    shutil.rmtree(job.folder, ignore_errors=True)
    # A plain refusal is final. After any other failure the upload stays, for another try.
    if failure.kind == "InputError":
        store.remove(job.plan.consumes)
    store.database.query(
        "UPDATE jobs SET state = 'failed', error = ?, error_kind = ? WHERE id = ?",
        failure.message,
        failure.kind,
        job.id,
    )
