"""What runs on a Dask worker: a step, its logging, and the shards of a topic model."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

from distributed import Client, get_client, get_worker

from gistmill.storage.store import Store
from gistmill.tasks.step import Call

Result = TypeVar("Result")

_SHARDS: dict[str, Sequence[Any]] = {}


def compute(call: Call, store: str, topic: str, task: str) -> Any:
    """Run a step, and send what it logs to the flow as Dask events."""
    logger, forward, pool = logging.getLogger("gistmill"), _Forward(topic, task), WorkerPool(task)
    logger.setLevel(logging.INFO)
    logger.addHandler(forward)
    try:
        logger.info("Computing on the Dask worker %s", get_worker().address)
        return call.compute(Store(store), pool)
    finally:
        logger.removeHandler(forward)
        pool.close()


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
        others = sorted(set(self._client.nthreads()) - {own})
        self._holders, self._count = [own, *others][: len(shards)], len(shards)
        _SHARDS[self._name] = shards[:: len(self._holders)]
        for first, holder in enumerate(self._holders[1:], 1):
            self._on([holder], _hold, self._name, shards[first :: len(self._holders)])

    def call(self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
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


def _apply(name: str, function: Callable[..., Result], arguments: Sequence[Any]) -> list[Result]:
    return [function(shard, *arguments) for shard in _SHARDS[name]]


async def _apply_aside(name: str, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """`Client.run` calls on the worker's event loop, which must stay free."""
    return await asyncio.to_thread(_apply, name, function, arguments)
