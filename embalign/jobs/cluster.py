"""Runs tasks on Dask workers that see the store's folder at the same path."""

import threading
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from embalign.errors import InputError
from embalign.jobs.plan import Task
from embalign.jobs.worker import WORKER_LOST, Failure, out_of_time, run_task

_CONNECT_SECONDS = 10


class ClusterError(InputError):
    """No fault of the job, which may be tried again."""


class Cluster:
    """One connection for all runners, made when a task needs it and again after it was lost."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._lock = threading.Lock()
        self._client: Any = None

    def client(self) -> Any:
        try:
            from distributed import Client
        except ImportError as error:
            raise ClusterError("EMBALIGN_CLUSTER is set, but Dask is not there. Install embalign[cluster].") from error
        with self._lock:
            if self._client is None or self._client.status != "running":
                self.close()
                try:
                    self._client = Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
                except (OSError, ValueError) as error:
                    raise ClusterError(
                        "The cluster does not answer. Its operator should check the scheduler and EMBALIGN_CLUSTER. "
                        "Then try again."
                    ) from error
            return self._client

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()


class ClusterRunner:
    """Dask runs the task again elsewhere when its worker dies."""

    def __init__(self, cluster: Cluster, seconds: int) -> None:
        self._cluster = cluster
        self._seconds = seconds
        self._future: Any = None
        self.close = cluster.close

    def run(self, job_folder: Path, task: Task) -> Failure | None:
        client = self._cluster.client()
        from distributed import KilledWorker

        self._future = client.submit(_run_there, job_folder, task, pure=False)
        try:
            return self._future.result(self._seconds)
        except KilledWorker:
            return WORKER_LOST
        except TimeoutError:
            return out_of_time(self._seconds)
        except CancelledError as error:
            raise ClusterError("The connection to the cluster was lost during this job. Try again.") from error
        finally:
            self.stop()

    def stop(self) -> None:
        """Dask cannot interrupt a task. It ends at its next report of progress, which finds no folder."""
        future, self._future = self._future, None
        if future:
            threading.Thread(target=future.cancel, daemon=True).start()


def _run_there(job_folder: Path, task: Task) -> Failure | None:
    if not job_folder.is_dir():
        message = "The cluster's workers do not see the store. Its operator should mount it at the same path on each."
        return Failure.of(ClusterError(message))
    return run_task(job_folder, task)
