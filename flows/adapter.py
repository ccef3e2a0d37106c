"""The one place where a step becomes a Prefect task that is computed on Dask."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from prefect import State, get_run_logger, task
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed

from gistmill.errors import GistmillError
from gistmill.flows.artifacts import publish_artifacts
from gistmill.flows.cluster import Cluster
from gistmill.flows.faults import TaskFailed, WorkerLost, delays, is_transient
from gistmill.methods.topics.pool import ThreadPool
from gistmill.runs.runner import progress
from gistmill.runs.step import Call
from gistmill.storage.objects import refs_in
from gistmill.storage.plan import step_name
from gistmill.storage.store import Store
from gistmill.tasks.ingest import ingest
from gistmill.tasks.summary import Summary

_PROGRESS_TITLES = {"lda": "Fitting topics", "train-ehfs-lstm": "Training the LSTM"}
_STOPPING_SECONDS = 5


@task(cache_policy=NO_CACHE, persist_result=False)
def _task(work: Callable[[], State[Any]]) -> State[Any]:
    return work()


@dataclass(frozen=True, eq=False)
class _Node:
    """A finished task, and the tasks whose objects it was given."""

    state: State[Any]
    inputs: set[_Node]


class PrefectExecutor:
    """Runs inside a flow. Only states pass through Prefect: values stay in this process."""

    def __init__(self, store: Store, cluster: Cluster, retries: int) -> None:
        self._store, self._cluster, self._retries = store, cluster, retries
        self._makers: dict[str, _Node] = {}  # by the path of the object that a task made
        self._stopped = False
        self._under_way: set[Future[None]] = set()
        self.states: list[tuple[str, str]] = []

    @property
    def width(self) -> int:
        return 2 * self._cluster.slots + 2

    def workers_see(self, url: str) -> bool:
        return self._cluster.sees(url)

    def log(self, level: int, message: str) -> None:
        get_run_logger().log(level, "%s", message)

    def show(self, summary: Summary) -> None:
        publish_artifacts(summary)

    def stop(self) -> None:
        """Wait for the tasks under way: in Prefect they would stay Running."""
        self._stopped = True
        self._cluster.close()
        wait(list(self._under_way), _STOPPING_SECONDS)

    def execute(self, call: Call, name: str, here: bool) -> Any:
        def work() -> tuple[Any, State[Any]]:
            if (stored := call.stored_result(self._store)) is not None:
                return stored, Completed(name="Cached")
            if here:
                return call.compute(self._store, ThreadPool()), Completed()
            reads_files = call.function is ingest
            result = self._cluster.compute(call, self._store, name, _Reporter(name), reads_files)
            return result, Completed()

        return self._run(step_name(call.function), name, work, call.arguments)

    def act[Result](self, name: str, action: Callable[[], Result], after: object = None) -> Result:
        result: Result = self._run(name, name, lambda: (action(), Completed()), after)
        return result

    def _run(
        self, step: str, name: str, work: Callable[[], tuple[Any, State[Any]]], inputs: object
    ) -> Any:
        outcome: dict[str, Any] = {}

        def attempt() -> State[Any]:
            try:
                outcome["result"], state = work()
            except Exception as error:
                outcome["error"] = error
                raise
            return state

        if self._stopped:
            raise InterruptedError("The run was stopped.")
        named = _task.with_options(
            name=step,
            task_run_name=name,
            retries=self._retries,
            retry_delay_seconds=delays(self._retries),
            retry_condition_fn=lambda *_: not self._stopped and is_transient(outcome["error"]),
        )
        makers = {maker for ref in refs_in(inputs) if (maker := self._makers.get(ref.path))}
        # The UI's graph is a thicket unless it leaves out the edges that others imply.
        nearest = [maker.state for maker in makers.difference(*(own.inputs for own in makers))]
        with self._tracked():
            state = named(attempt, return_state=True, wait_for=nearest)
            self.states.append((name, str(state.name)))
        if "result" not in outcome:
            error = outcome.get("error") or RuntimeError(state.message)
            if isinstance(error, GistmillError) and not is_transient(error):
                raise error
            raise TaskFailed(f"Task {name} failed: {_sentence(error)}") from error
        node = _Node(state, makers)
        for ref in refs_in(outcome["result"]):
            self._makers.setdefault(ref.path, node)
        return outcome["result"]

    @contextmanager
    def _tracked(self) -> Iterator[None]:
        ended: Future[None] = Future()
        self._under_way.add(ended)
        try:
            yield
        finally:
            self._under_way.discard(ended)
            ended.set_result(None)


def _sentence(error: BaseException) -> str:
    is_own = isinstance(error, GistmillError | WorkerLost)
    text = str(error) if is_own else f"{type(error).__name__}: {error}"
    return text if text.endswith((".", "?")) else f"{text}."


class _Reporter:
    """Puts a worker's log records in the task's log, and its progress in the UI and terminal."""

    def __init__(self, task: str) -> None:
        self._title = _PROGRESS_TITLES.get(task, task)
        self._bar: UUID | None = None
        self._shown = 0.0

    def __call__(self, level: int, message: str, fraction: float | None) -> None:
        get_run_logger().log(level, "%s", message)
        if fraction is None:
            return
        progress.info(self._title, extra={"progress": fraction})
        if self._bar is None:
            self._bar = create_progress_artifact(100 * fraction, description=self._title)  # type: ignore[assignment]
        elif fraction == 1 or fraction - self._shown >= 0.1:
            update_progress_artifact(self._bar, 100 * fraction)
            self._shown = fraction
