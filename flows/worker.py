"""What runs on a Dask worker: a step, its logging, and the shards of a topic model."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from distributed import Client, get_client, get_worker
from distributed.system import MEMORY_LIMIT

from gistmill.errors import SettingsError
from gistmill.fingerprint import code_version
from gistmill.flows.faults import MORE_MEMORY, WorkerCrash, WorkerLost, other_code
from gistmill.isolation import Crashed, Ended, Starved, call_isolated
from gistmill.methods.topics.pool import ThreadPool
from gistmill.runs.step import Call
from gistmill.storage.store import Store

_SHARDS: dict[str, Sequence[Any]] = {}


def compute(
    call: Call, store: str, topic: str, task: str, version: str | None, isolated: bool
) -> Any:
    """Run a step, and send what it logs to the flow as Dask events."""
    if version and version != code_version():  # it joined or restarted after the run's check
        raise SettingsError(other_code(f"The Dask worker {get_worker().address} has"))
    logger, forward, pool = logging.getLogger("gistmill"), _Forward(topic, task), WorkerPool(task)
    logger.setLevel(logging.INFO)
    logger.addHandler(forward)
    try:
        logger.info("Computing on the Dask worker %s", get_worker().address)
        return _compute_isolated(call, store) if isolated else call.compute(Store(store), pool)
    finally:
        logger.removeHandler(forward)
        pool.close()


def _compute_isolated(call: Call, store: str) -> Any:
    """A fresh process has none of the memory that earlier tasks left in this one."""
    limit = get_worker().memory_manager.memory_limit or MEMORY_LIMIT
    for _ in range(2):  # once can be somebody's `kill -9`
        try:
            with suppress(Crashed):
                return call_isolated(partial(_compute_plainly, call, store), limit)
        except Starved:
            raise WorkerLost(f"Its worker is out of memory. {MORE_MEMORY}") from None
        except Ended as cause:
            raise WorkerLost(f"Its process {cause}. Check the worker's machine.") from None
    raise WorkerCrash("Reading these files ends the worker's process.")


def _compute_plainly(call: Call, store: str) -> Any:
    return call.compute(Store(store), ThreadPool())


class _Forward(logging.Handler):
    def __init__(self, topic: str, task: str) -> None:
        super().__init__()
        self._topic, self._task = topic, task
        self._worker, self._thread = get_worker(), threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            progress = getattr(record, "progress", None)
            event = [self._task, record.levelno, record.getMessage(), progress and float(progress)]
            self._worker.log_event(self._topic, event)


class WorkerPool:
    """Keeps shards on the workers between calls.

    The calls are no Dask tasks: a task would wait behind long steps, and Dask could repeat it.
    """

    def __init__(self, task: str) -> None:
        self._name = task  # so a task that Dask runs again replaces the shards that it left
        self._holders: list[str] = []
        self._count = 0

    @cached_property
    def _client(self) -> Client:
        return get_client()

    def start(self, shards: Sequence[Any]) -> None:
        self.close()
        own = get_worker().address
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        # A paused worker has no memory to spare.
        others = sorted({name for name in workers if workers[name]["status"] == "running"} - {own})
        self._holders, self._count = [own, *others][: len(shards)], len(shards)
        _SHARDS[self._name] = shards[:: len(self._holders)]
        for first, holder in enumerate(self._holders[1:], 1):
            self._on([holder], _hold, self._name, shards[first :: len(self._holders)])

    def call[Result](self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
        own, *others = self._holders
        with ThreadPoolExecutor(1) as thread:
            remote = thread.submit(self._on, others, _apply_aside, self._name, function, arguments)
            results = {own: _apply(self._name, function, arguments)} | remote.result()
        places = (divmod(shard, len(self._holders)) for shard in range(self._count))
        return [results[self._holders[holder]][position] for position, holder in places]

    def close(self) -> None:
        _SHARDS.pop(self._name, None)
        if others := self._living(self._holders[1:]):
            self._client.run(_hold, self._name, None, workers=others, on_error="ignore")
        self._holders = []

    def _on(self, workers: list[str], function: Callable[..., Any], *arguments: Any) -> Any:
        if not workers:
            return {}
        lost = ConnectionError("A worker that held a part of the topic model was lost.")
        if self._living(workers) != workers:
            raise lost
        try:
            return self._client.run(function, *arguments, workers=workers)
        except (OSError, KeyError) as error:
            raise lost from error

    def _living(self, workers: list[str]) -> list[str]:
        """A call to a dead worker would fail only after half a minute."""
        living = self._client.nthreads() if workers else {}
        return [worker for worker in workers if worker in living]


def _hold(name: str, shards: Sequence[Any] | None) -> None:
    if shards is None:
        _SHARDS.pop(name, None)
    else:
        _SHARDS[name] = shards


def _apply[Result](
    name: str, function: Callable[..., Result], arguments: Sequence[Any]
) -> list[Result]:
    return [function(shard, *arguments) for shard in _SHARDS[name]]


async def _apply_aside(name: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """`Client.run` calls on the worker's event loop, which must stay free."""
    return await asyncio.to_thread(_apply, name, function, arguments)
