"""How a flow calls steps: by name, side by side, and at most once each."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Protocol, cast

import pyarrow as pa

from gistmill.records import Record
from gistmill.runs.step import Call, Workspace
from gistmill.storage.objects import Ref
from gistmill.storage.plan import step_name

EXAMPLES = "examples"
progress = logging.getLogger("gistmill.progress")
_MOST_FAILURES = 16  # after which the cause is hardly one partition


def part_name(number: int, examples: bool = False) -> str:
    """Return what follows a step's name in the name of its task for a partition."""
    return f"{EXAMPLES}-{number:03d}" if examples else f"{number:03d}"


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
    by_task: dict[str, Any] = field(default_factory=dict)  # the results so far

    def __call__[**P, Result](
        self,
        function: Callable[Concatenate[Workspace, P], Result],
        *args: P.args,
        **named: P.kwargs,
    ) -> Result:
        assert not named, "a step takes its arguments by position"
        step = step_name(function)
        name = step + self.suffix
        call = Call(function, args, sum(self.reruns.get(own, 0) for own in {step, name}))
        own: Future[Result] = Future()
        shared: Future[Result] = self._results.setdefault(call.digest, own)
        if shared is own:
            try:
                own.set_result(self.executor.execute(call, name, self.here))
            except BaseException as error:
                own.set_exception(error)
        result = self.by_task[name] = shared.result()
        return result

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
        if self.executor.width == 1:
            return list(map(work, items))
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


class Memory(Workspace):
    """Runs steps in this thread, with no store: their objects stay in memory as they are."""

    is_durable = False
    width = 1

    def __init__(self) -> None:
        self._objects: list[Any] = []
        self._results: dict[str, Future[Any]] = {}

    @property
    def run(self) -> Runner:
        return Runner(self, {}, _results=self._results)

    def execute(self, call: Call, name: str, here: bool) -> Any:
        return call.function(self, *call.arguments)

    def workers_see(self, url: str) -> bool:
        return True

    def table(self, ref: Ref, columns: Sequence[str] | None = None) -> pa.Table:
        table = self._objects[int(ref.path)]
        return table if columns is None else table.select(columns)

    def record[R: Record](self, ref: Ref, kind: type[R]) -> R:
        return cast(R, self._objects[int(ref.path)])

    def save(self, value: pa.Table | Record) -> Ref:
        self._objects.append(value)
        return Ref(path=str(len(self._objects) - 1), size=0)
