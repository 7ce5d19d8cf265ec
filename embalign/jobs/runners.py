"""Where a task runs: in a local process under caps on memory and time, or on a Dask worker."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import Any, Protocol

import loky
import psutil

from embalign.jobs.plan import Lane, Task
from embalign.jobs.worker import Failure, run_task
from embalign.settings import Settings

_IDLE_SECONDS = 120
_KILLED = Failure("The worker stopped without an answer, probably for lack of memory. Try again.", "WorkerLost")


class Runner(Protocol):
    """Runs one task at a time. `stop` is called from another thread, and abandons the task."""

    def run(self, job_folder: Path, task: Task) -> Failure | None: ...

    def stop(self) -> None: ...


class LocalRunner:
    """A pool of its own with one process, so that a killed worker takes no other job with it."""

    def __init__(self, lane: Lane, settings: Settings) -> None:
        self._lane = lane
        self._settings = settings
        self._seconds = settings.task_seconds if lane == "batch" else settings.read_seconds
        self._pool: loky.ProcessPoolExecutor | None = None

    def run(self, job_folder: Path, task: Task) -> Failure | None:
        try:
            pool = self._pool = self._pool or self._start()
            future = pool.submit(run_task, job_folder, task)
        except loky.BrokenProcessPool:  # it died while idle, which is no fault of this task
            pool = self._pool = self._start()
            future = pool.submit(run_task, job_folder, task)
        try:
            return future.result(self._seconds)
        except TimeoutError:
            self.stop()
            return Failure(f"This took more than the {self._seconds:,} s allowed. Try less data.", "InputError")
        except (loky.BrokenProcessPool, loky.process_executor.ShutdownExecutorError):
            self.stop()
            return _KILLED

    def stop(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)

    def _start(self) -> loky.ProcessPoolExecutor:
        # One BLAS thread, as on a Dask worker: the same sums in the same order, and cores left for the pages.
        return loky.ProcessPoolExecutor(
            max_workers=1,
            timeout=None if self._lane == "quick" else _IDLE_SECONDS,
            initializer=_confine,
            initargs=(os.getpid(), int(self._settings.task_memory), self._lane == "batch"),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )


def _confine(coordinator: int, memory: int, background: bool) -> None:
    if sys.platform == "linux":
        # RLIMIT_DATA leaves out memory-mapped files, which all workers share.
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (memory, memory))
    if background and sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=_exit_with, args=(psutil.Process(coordinator),), daemon=True).start()


def _exit_with(coordinator: psutil.Process) -> None:
    while coordinator.is_running() and os.getppid() == coordinator.pid:
        time.sleep(0.5)
    os._exit(1)


class ClusterRunner:
    """Dask runs the task again elsewhere when its worker dies."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._future: Any = None

    def run(self, job_folder: Path, task: Task) -> Failure | None:
        from distributed import KilledWorker

        self._future = self._client.submit(run_task, job_folder, task, pure=False)
        try:
            return self._future.result()
        except KilledWorker:
            return _KILLED

    def stop(self) -> None:
        if self._future:
            self._future.cancel()


def runners(lane: Lane, settings: Settings) -> list[Runner]:
    """One for each task that may run at once in this lane."""
    if lane == "batch" and settings.cluster:
        from distributed import Client

        client = Client(settings.cluster, set_as_default=False)
        return [ClusterRunner(client) for _ in range(max(settings.workers, sum(client.nthreads().values())))]
    return [LocalRunner(lane, settings) for _ in range(1 if lane == "quick" else settings.workers)]
