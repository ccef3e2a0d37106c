"""A Dask cluster on loopback: `python -m gistmill.flows.dask_service WORKERS`.

This process imports and warms up what a worker needs. It then only forks: a scheduler, the workers,
and a new worker whenever one dies. Dask's nannies would repeat those imports in every worker.
"""

import asyncio
import gc
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Coroutine
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from gistmill.flows.services import announce, when_parent_leaves

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_LOOPBACK: dict[str, Any] = {
    "host": "127.0.0.1",
    "protocol": "tcp://",
    "dashboard": False,
    "dashboard_address": "127.0.0.1:0",
}
_CONFIGURATION = {
    "distributed.worker.profile.enabled": False,
    "distributed.worker.http.routes": [],
    "distributed.scheduler.http.routes": [],
    "distributed.admin.tick.limit": "1h",
    "distributed.scheduler.worker-ttl": None,  # a long call into a library can hold the GIL
    "distributed.scheduler.allowed-failures": 1,
}


def main(count: int) -> None:
    tempfile.tempdir = scratch = tempfile.mkdtemp(prefix="gistmill-")
    when_parent_leaves(lambda: _stop(scratch))
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    gc.disable()  # imports make many objects and little garbage
    import dask.config
    import distributed  # noqa: F401

    from gistmill.flows.warm_up import warm_up

    dask.config.set(_CONFIGURATION)
    warm_up()
    gc.freeze()
    gc.enable()

    receiver, sender = multiprocessing.Pipe(duplex=False)
    scheduler = _fork(_schedule, sender, count)
    sender.close()
    address = receiver.recv()
    workers: list[BaseProcess] = []
    while scheduler.is_alive():
        workers = [worker for worker in workers if worker.is_alive()]
        workers += [_fork(_work, address) for _ in range(count - len(workers))]
        wait([process.sentinel for process in (scheduler, *workers)])
    _stop(scratch)


def _fork(serve: Callable[..., Coroutine[Any, Any, None]], *arguments: object) -> BaseProcess:
    process = multiprocessing.get_context("fork").Process(
        target=lambda: asyncio.run(serve(*arguments))
    )
    process.start()
    return process


async def _schedule(sender: Connection, workers: int) -> None:
    from distributed import Scheduler

    scheduler = await Scheduler(port=0, **_LOOPBACK)
    sender.send(scheduler.address)
    while len(scheduler.running) < workers:
        await asyncio.sleep(0.01)
    announce(scheduler.address)
    await scheduler.finished()


async def _work(scheduler: str) -> None:
    from distributed import Worker

    worker = await Worker(scheduler, nthreads=1, memory_limit=0, **_LOOPBACK)
    await worker.finished()


def _stop(scratch: str) -> None:
    """Nothing on a worker needs saving: results are in the store."""
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)  # this process leads a group of its own


if __name__ == "__main__":
    main(int(sys.argv[1]))
