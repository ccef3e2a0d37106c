"""A Dask cluster on loopback: `python -m gistmill.flows.dask_service WORKERS`."""

import asyncio
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from multiprocessing import forkserver

import psutil

from gistmill.flows.services import announce, when_parent_leaves

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_CONFIGURATION = {
    "distributed.worker.multiprocessing-method": "forkserver",
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.limit": "1h",
    "distributed.scheduler.worker-ttl": None,  # a long call into a library can hold the GIL
    "distributed.scheduler.allowed-failures": 1,
}


def main(workers: int) -> None:
    scratch = tempfile.mkdtemp(prefix="gistmill-")
    when_parent_leaves(lambda: _stop(scratch))
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    tempfile.tempdir = scratch
    # The workers fork from one process that has imported the steps, so that is done only once.
    forkserver.set_forkserver_preload(["gistmill.flows.warm_worker"])
    forkserver.ensure_running()
    asyncio.run(_serve(workers))


async def _serve(workers: int) -> None:
    import dask.config
    from distributed import Nanny, Scheduler

    dask.config.set(_CONFIGURATION)
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    scheduler = await Scheduler(port=0, dashboard=False, **loopback)  # type: ignore[arg-type]
    await asyncio.gather(
        *(
            Nanny(scheduler.address, nthreads=1, memory_limit=0, dashboard=False, **loopback)
            for _ in range(workers)
        )
    )
    announce(scheduler.address)
    await scheduler.finished()


def _stop(scratch: str) -> None:
    """Nothing on a worker needs saving: results are in the store."""
    children = psutil.Process().children(recursive=True)
    for child in children:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]))
