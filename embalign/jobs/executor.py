"""The one executor: it deals the tasks of this process's jobs to runners, taking owners in turn."""

import atexit
import logging
import threading
import time
from collections import Counter
from dataclasses import dataclass, field

from embalign.jobs import table
from embalign.jobs.plan import Lane, Task
from embalign.jobs.runners import Runner, runners
from embalign.jobs.table import Job
from embalign.jobs.worker import Failure
from embalign.settings import Settings
from embalign.store.store import Store

_log = logging.getLogger(__name__)
_UNEXPECTED = Failure("This job failed through a fault in embalign. The server's log has the details.", "Fault")


@dataclass
class _Active:
    job: Job
    stages: list[list[Task]]  # what has not started yet
    running: set[Runner] = field(default_factory=set)


class Executor:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._changed = threading.Condition()
        self._active: dict[str, _Active] = {}
        self._runners: dict[Lane, list[Runner]] = {}
        self._last_served: dict[str, float] = {}
        self._closed = False

    def add(self, job: Job) -> None:
        lane = job.plan.lane
        job.folder.mkdir(exist_ok=True)
        with self._changed:
            if lane not in self._runners:
                self._runners[lane] = runners(lane, Settings())
                for runner in self._runners[lane]:
                    threading.Thread(target=self._serve, args=(lane, runner), daemon=True).start()
            self._active[job.id] = _Active(job, [list(stage) for stage in job.plan.stages if stage])
            self._changed.notify_all()

    def abandon(self, job_id: str) -> bool:
        """Stop the job's tasks. False if it had ended already."""
        with self._changed:
            active = self._active.pop(job_id, None)
            for runner in active.running if active else ():
                runner.stop()
        return active is not None

    def place(self, job: Job) -> int:
        """How many waiting jobs, this one included, start no later than it if nothing else arrives."""
        with self._changed:
            waiting = [active.job for active in self._in_turn(job.plan.lane)]
        turns: Counter[str] = Counter()
        order = []
        for position, other in enumerate(waiting):
            order.append((turns[other.owner], position, other.id))
            turns[other.owner] += 1
        ids = [job_id for _, _, job_id in sorted(order)]
        return ids.index(job.id) + 1 if job.id in ids else 1

    def close(self) -> None:
        """Stop all workers. Unfinished jobs stay in the table, for the next server to take up."""
        with self._changed:
            self._closed = True
            self._active.clear()
            self._changed.notify_all()
        for lane in self._runners.values():
            for runner in lane:
                runner.stop()

    def _in_turn(self, lane: Lane) -> list[_Active]:
        """Jobs with a task ready, those of the owner with the fewest running tasks and the longest wait first."""
        jobs = [active for active in self._active.values() if active.job.plan.lane == lane]
        load = Counter(active.job.owner for active in jobs for _ in active.running)
        ready = [active for active in jobs if active.stages and active.stages[0]]
        return sorted(ready, key=lambda active: (load[active.job.owner], self._last_served.get(active.job.owner, 0)))

    def _serve(self, lane: Lane, runner: Runner) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._in_turn(lane))
                if self._closed:
                    return
                active = self._in_turn(lane)[0]
                task = active.stages[0].pop(0)
                active.running.add(runner)
                self._last_served[active.job.owner] = time.monotonic()
            try:
                self._run(active, task, runner)
            except Exception:
                _log.exception("Could not record the end of job %s", active.job.id)

    def _run(self, active: _Active, task: Task, runner: Runner) -> None:
        job = active.job
        try:
            self._store.database.query(
                "UPDATE jobs SET state = 'running', started = ? WHERE id = ? AND state = 'queued'", time.time(), job.id
            )
            failure = runner.run(job.folder, task)
            if failure is None and self._advance(active, runner):
                table.complete(self._store, job)
                self.abandon(job.id)
        except Exception:
            failure = _UNEXPECTED
            if job.id in self._active:
                _log.exception("Task %s of job %s failed", task.function, job.id)
        with self._changed:
            active.running.discard(runner)
        if failure and self.abandon(job.id):
            table.fail(self._store, job, failure)

    def _advance(self, active: _Active, runner: Runner) -> bool:
        """Note that a task succeeded. True if it was the job's last."""
        with self._changed:
            active.running.discard(runner)
            if not active.running and not active.stages[0]:
                active.stages.pop(0)
                self._changed.notify_all()
            return not active.stages and active.job.id in self._active


_executors: dict[Store, Executor] = {}


def executor_for(store: Store) -> Executor:
    return _executors.setdefault(store, Executor(store))


@atexit.register
def close_executors() -> None:
    while _executors:
        _executors.popitem()[1].close()
