"""Where the shards of a fit live."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Pool(Protocol):
    """Holds shards, which change in place, and calls functions on them."""

    def start(self, shards: Sequence[Any]) -> None:
        """Take these shards in place of any earlier ones."""

    def call(self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Return `function(shard, *arguments)` for each shard, in order.

        A call must not be repeated after a failure: fit again, from the checkpoint.
        """


class ThreadPool:
    """A pool in this process. The kernels release the GIL, so threads use separate cores."""

    def __init__(self, threads: int = 1) -> None:
        self._executor = ThreadPoolExecutor(threads) if threads > 1 else None
        self._shards: Sequence[Any] = ()

    def start(self, shards: Sequence[Any]) -> None:
        self._shards = shards

    def call(self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
        each = self._executor.map if self._executor else map
        return list(each(lambda shard: function(shard, *arguments), self._shards))
