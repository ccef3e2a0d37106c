"""Where the shards of a fit live."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol


class Pool(Protocol):
    """Holds shards, which change in place, and calls functions on them."""

    def start(self, shards: Sequence[Any]) -> None:
        """Take these shards in place of any earlier ones."""

    def call[Result](self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Return `function(shard, *arguments)` for each shard, in order.

        A call must not be repeated after a failure: fit again, from the checkpoint.
        """


class ThreadPool:
    """A pool in this process. The kernels release the GIL, so threads use separate cores."""

    def __init__(self, threads: int = 1) -> None:
        self._others = [ThreadPoolExecutor(1) for _ in range(threads - 1)]
        self._shards: Sequence[Any] = ()

    def start(self, shards: Sequence[Any]) -> None:
        self._shards = shards

    def call[Result](self, function: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Each thread, the caller's too, always takes the same run of shards."""
        size = -(-len(self._shards) // (len(self._others) + 1))

        def share(number: int) -> list[Result]:
            return [function(own, *arguments) for own in self._shards[number * size :][:size]]

        futures = [thread.submit(share, number) for number, thread in enumerate(self._others, 1)]
        return share(0) + [result for future in futures for result in future.result()]
