"""Where a task runs: in a local process under caps on memory and time, or on a Dask worker."""

import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import loky
import psutil

from embalign.jobs.cluster import Cluster, ClusterRunner
from embalign.jobs.plan import Lane, Task
from embalign.jobs.worker import WORKER_LOST, Failure, out_of_time, run_task
from embalign.settings import Settings

_IDLE_SECONDS = 120


class Runner(Protocol):
    """Runs one task at a time. `stop` is called from another thread, and abandons the task."""

    def run(self, job_folder: Path, task: Task) -> Failure | None: ...

    def stop(self) -> None: ...

    def close(self) -> None: ...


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
            future = pool.submit(_run_here, job_folder, task)
        except loky.BrokenProcessPool:  # it died while idle, which is no fault of this task
            pool = self._pool = self._start()
            future = pool.submit(_run_here, job_folder, task)
        try:
            return future.result(self._seconds)
        except TimeoutError:
            self.stop()
            return out_of_time(self._seconds)
        except (loky.BrokenProcessPool, loky.process_executor.ShutdownExecutorError):
            self.stop()
            return WORKER_LOST

    def stop(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)

    close = stop

    def _start(self) -> loky.ProcessPoolExecutor:
        # One BLAS thread, as on a Dask worker: the same sums in the same order, and cores left for the pages.
        return loky.ProcessPoolExecutor(
            max_workers=1,
            timeout=None if self._lane == "quick" else _IDLE_SECONDS,
            initializer=_confine,
            initargs=(os.getpid(), int(self._settings.task_memory), self._lane == "batch"),
            env=dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"], "1"),
        )


def _run_here(job_folder: Path, task: Task) -> Failure | None:
    # Unpacked archives then lie on the store's disk, and go with the job's folder even if the worker is killed.
    tempfile.tempdir = str(job_folder)
    return run_task(job_folder, task)


def _confine(coordinator: int, memory: int, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the coordinator decides what becomes of the job
    if sys.platform == "linux":
        # RLIMIT_DATA leaves out memory-mapped files, which all workers share.
        psutil.Process().rlimit(psutil.RLIMIT_DATA, (memory, memory))
        with suppress(OSError):  # when the machine itself runs out, the system is to kill a worker, not the server
            Path("/proc/self/oom_score_adj").write_text("1000")
    if background and sys.platform != "win32":
        os.nice(10)
    threading.Thread(target=_exit_with, args=(psutil.Process(coordinator),), daemon=True).start()


def _exit_with(coordinator: psutil.Process) -> None:
    while coordinator.is_running() and os.getppid() == coordinator.pid:
        time.sleep(0.5)
    os._exit(1)


def runners(lane: Lane, settings: Settings) -> list[Runner]:
    """One for each task that may run at once in this lane. The batch lane has one more, which is kept for results."""
    if lane == "batch" and settings.cluster:
        cluster = Cluster(settings.cluster)
        return [ClusterRunner(cluster, settings.task_seconds) for _ in range(settings.cluster_tasks + 1)]
    count = {"quick": 1, "read": settings.workers, "batch": settings.workers + 1}[lane]
    return [LocalRunner(lane, settings) for _ in range(count)]
