"""Dask's `LocalCluster` on loopback: `python -m gistmill.flows.servers.dask_cluster WORKERS`.

It has a process of its own, since its workers would otherwise import the caller's script again.
"""

import multiprocessing.forkserver
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from typing import Any

from gistmill.flows.servers import announce, when_parent_leaves

_LONGEST_BASE = 40  # bytes: the fork server's socket lies beneath, and its path is limited
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_CONFIGURATION = {
    "distributed.worker.multiprocessing-method": "forkserver",
    "distributed.worker.profile.enabled": False,
    "distributed.worker.http.routes": [],
    "distributed.scheduler.http.routes": [],
    "distributed.admin.tick.limit": "1h",
    "distributed.scheduler.worker-ttl": None,  # a long call into a library can hold the GIL
    "distributed.scheduler.allowed-failures": 1,
}


def main(count: int) -> None:
    base = None if len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_BASE else "/tmp"
    tempfile.tempdir = scratch = tempfile.mkdtemp(prefix="gistmill-", dir=base)
    when_parent_leaves(lambda: _stop(scratch))
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    # The workers are forked from one process, so the library is loaded once for all of them.
    multiprocessing.set_forkserver_preload(["distributed", "gistmill.flows.warm_up"])
    multiprocessing.forkserver.ensure_running()
    import dask.config
    from distributed import LocalCluster

    dask.config.set(_CONFIGURATION)
    cluster = LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        memory_limit=0,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",  # where its HTTP server listens, dashboard or not
        scheduler_kwargs={"dashboard": False},
    )
    announce(cluster.scheduler_address)
    threading.Event().wait()


def call_pickled(call: bytes) -> Any:
    """Every task is this function. A scheduler unpickles its tasks, and would load the library."""
    return pickle.loads(call)()


def _stop(scratch: str) -> None:
    """Nothing on a worker needs saving: results are in the store."""
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)  # this process leads a group of its own


if __name__ == "__main__":
    main(int(sys.argv[1]))
