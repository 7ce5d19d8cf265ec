"""A visitor's jobs: submit, watch, cancel, and ask for a result that a job computes."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from embalign.errors import InputError
from embalign.jobs import table
from embalign.jobs.executor import executor_for
from embalign.jobs.plan import Plan
from embalign.jobs.table import Job
from embalign.jobs.worker import Failure, discard_attempts, reported_progress
from embalign.store.items import COMMON, LIBRARY, Item
from embalign.store.store import Store, new_id
from embalign.store.workspace import Workspace

T = TypeVar("T")

_MAX_ATTEMPTS = 3


class Pending(Exception):
    """The result is not there yet. `job` is None when it waits for the visitor to start it."""

    def __init__(self, plan: Plan, job: Job | None) -> None:
        self.plan = plan
        self.job = job


@dataclass(frozen=True)
class Progress:
    fraction: float
    message: str
    seconds_left: float | None = None


def submit(workspace: Workspace, plan: Plan) -> Job:
    """Queue the plan, unless the same work is already queued or running. An ended job of it is replaced."""
    store = workspace.store
    with store.database.transaction():
        if (earlier := job_for(workspace, plan)) and not earlier.ended:
            return earlier
        job_id = new_id()
        store.database.query(
            "INSERT OR REPLACE INTO jobs (id, owner, publish_to, key, kind, title, state, coordinator, created, plan) "
            "VALUES (?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?)",
            *(job_id, workspace.owner, _publish_to(workspace, plan), plan.key, plan.kind, plan.title),
            *(store.coordinator, time.time(), plan.model_dump_json()),
        )
        [job] = table.select(store, "id = ?", job_id)
    executor_for(store).add(job)
    return job


def result(workspace: Workspace, plan: Plan, *, start: bool = True) -> Item:
    """The stored output folder of the plan's last task. Raises Pending until there is one."""
    with workspace.store.database.transaction():
        if item := workspace.find(plan.key, "result"):
            return item
        job = job_for(workspace, plan)
    if job and job.error_kind == "InputError":
        raise InputError(job.error)
    raise Pending(plan, job or (submit(workspace, plan) if start else None))


def job_for(workspace: Workspace, plan: Plan) -> Job | None:
    found = table.select(workspace.store, "publish_to = ? AND key = ?", _publish_to(workspace, plan), plan.key)
    return found[0] if found else None


def jobs_of(workspace: Workspace, kind: str | None = None) -> list[Job]:
    """The visitor's own jobs, oldest first."""
    return table.select(workspace.store, "owner = ?1 AND (?2 IS NULL OR kind = ?2)", workspace.owner, kind)


def outputs(workspace: Workspace, job: Job) -> list[Item]:
    """The items that a finished job stored, less those deleted since."""
    return [item for kind, item_id in job.outputs if (item := workspace.find(item_id, kind))]


def dismiss(workspace: Workspace, job: Job, *, keep_uploads: bool = False) -> None:
    """Cancel the visitor's job if it is still going, and take it off their list."""
    store = workspace.store
    if store.database.query("DELETE FROM jobs WHERE id = ? AND owner = ? RETURNING id", job.id, workspace.owner):
        executor_for(store).abandon(job.id)
        shutil.rmtree(job.folder, ignore_errors=True)
        if not keep_uploads:
            store.remove(job.plan.consumes)


def progress(workspace: Workspace, job: Job) -> Progress:
    if job.started is None:
        return Progress(0, f"Waiting: number {executor_for(workspace.store).place(job)} in the queue")
    reports = [(task.weight, *reported_progress(job.folder, task)) for task in job.plan.tasks]
    fraction = sum(weight * done for weight, done, _ in reports) / sum(weight for weight, _, _ in reports)
    message = next((message for _, _, message in reports if message), "")
    elapsed = time.time() - job.started
    return Progress(fraction, message, elapsed * (1 - fraction) / fraction if fraction > 0.05 and elapsed > 2 else None)


def wait(
    workspace: Workspace, job: Job, on_progress: Callable[[Progress], None] | None = None, seconds: float | None = None
) -> Job | None:
    """Block until the job has ended, or for `seconds`. None if it left the table: cancelled, or its result stored."""
    start = time.monotonic()
    while (current := job_for(workspace, job.plan)) and not current.ended:
        if seconds is not None and time.monotonic() - start > seconds:
            break
        if on_progress:
            on_progress(progress(workspace, current))
        time.sleep(0.05)
    return current


def run(workspace: Workspace, plan: Plan, on_progress: Callable[[Progress], None] | None = None) -> list[Item]:
    """Submit the plan, wait for it, and return what it stored. For commands and tests; pages never block."""
    job = wait(workspace, submit(workspace, plan), on_progress)
    if job is None:
        return [workspace.get(plan.key, "result")]
    dismiss(workspace, job)
    if job.error:
        raise InputError(job.error)
    return outputs(workspace, job)


def settled(workspace: Workspace, compute: Callable[[], T]) -> T:
    """Call `compute` until it no longer waits for a job, running each job that it asks for."""
    while True:
        try:
            return compute()
        except Pending as pending:
            run(workspace, pending.plan)


def resume_interrupted(store: Store) -> None:
    """Take up the jobs of processes that died. Tasks that had finished are not run again."""
    for job in table.select(store, "state IN ('queued', 'running')"):
        if store.is_alive(job.coordinator):
            continue
        if job.owner == LIBRARY:  # a killed command, whose files may have changed since
            dismiss(Workspace(store, LIBRARY), job)
        elif job.attempts >= _MAX_ATTEMPTS:
            table.fail(store, job, Failure(f"The server stopped {job.attempts} times during this job.", "Interrupted"))
        else:
            store.database.query(
                "UPDATE jobs SET state = 'queued', started = NULL, coordinator = ?, attempts = attempts + ? "
                "WHERE id = ?",
                *(store.coordinator, job.state == "running", job.id),
            )
            discard_attempts(job.folder)
            executor_for(store).add(job)


def _publish_to(workspace: Workspace, plan: Plan) -> str:
    return COMMON if plan.is_common else workspace.owner
