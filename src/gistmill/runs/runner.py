"""How a flow calls steps: by name, side by side, and at most once each."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Protocol

from gistmill.runs.step import Call, Workspace, step_name

progress = logging.getLogger("gistmill.progress")
_MOST_FAILURES = 16  # after which the cause is hardly one partition


class Executor(Protocol):
    def execute(self, call: Call, name: str, here: bool) -> Any:
        """Return a step's result, computed on a worker or, with `here`, in this process."""

    def workers_see(self, url: str) -> bool: ...

    @property
    def width(self) -> int:
        """How many tasks are worth having under way."""


@dataclass(frozen=True)
class Runner:
    """`run(step, *arguments)` gives a step's result, from the store or by computing it."""

    executor: Executor
    reruns: dict[str, int]
    suffix: str = ""
    here: bool = False
    _results: dict[str, Future[Any]] = field(default_factory=dict)

    def __call__[**P, Result](
        self, function: Callable[Concatenate[Workspace, P], Result], *args: P.args, **_: P.kwargs
    ) -> Result:
        step = step_name(function)
        name = step + self.suffix
        call = Call(function, args, sum(self.reruns.get(own, 0) for own in {step, name}))
        own: Future[Result] = Future()
        shared: Future[Result] = self._results.setdefault(call.key, own)
        if shared is own:
            try:
                own.set_result(self.executor.execute(call, name, self.here))
            except BaseException as error:
                own.set_exception(error)
        return shared.result()

    def part(self, name: str) -> Runner:
        """Return a runner whose tasks have this after their step's name."""
        return replace(self, suffix=f"{self.suffix}-{name}")

    def near(self, url: str) -> Runner:
        """Return a runner for steps that open this file, which remote workers may not see."""
        return replace(self, here=not self.executor.workers_see(url))

    def each[Result, Item](
        self, title: str | None, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Do the work for all items side by side. One's failure does not stop the others."""
        outcomes: list[bool] = []
        lock = threading.Lock()

        def attempt(item: Item) -> Result:
            if outcomes.count(False) >= _MOST_FAILURES:
                raise InterruptedError("Too many tasks have failed.")
            succeeded = False
            try:
                result, succeeded = work(item), True
                return result
            finally:
                with lock:
                    outcomes.append(succeeded)
                    report(sum(outcomes))

        def report(done: int) -> None:
            if title and items:
                progress.info(title, extra={"progress": done / len(items)})

        report(0)
        threads = ThreadPoolExecutor(self.executor.width)
        try:
            futures = [threads.submit(copy_context().run, attempt, item) for item in items]
            wait(futures)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        return [future.result() for future in futures]

    def both[Result, Other](
        self, one: Callable[[], Result], other: Callable[[], Other]
    ) -> tuple[Result, Other]:
        branches: list[Callable[[], Any]] = [one, other]
        first, second = self.each(None, lambda branch: branch(), branches)
        return first, second
