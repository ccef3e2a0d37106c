"""The record of each run, for `status` and `retry`, and the job that the store remembers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal
from uuid import uuid4

from gistmill.storage.objects import Value
from gistmill.storage.store import Store


class Job(Value):
    """What a bare `run` repeats. Locations are canonical URLs, and `config` an absolute path."""

    inputs: tuple[str, ...] = ()
    source: str | None = None
    examples: tuple[str, ...] = ()
    corrections: str | None = None
    gold_phrases: str | None = None
    output: str | None = None
    config: str | None = None
    overrides: dict[str, Any] = {}


class Run(Value):
    id: str
    job: Job
    started: datetime
    # A refused run asked for what cannot work, so it is neither retried nor remembered.
    # "served" is no run: `serve` has put this job on a schedule.
    state: Literal["running", "completed", "failed", "refused", "served"] = "running"
    one_off: bool = False  # a retry, or a deployment's run with parameters of its own
    seconds: float | None = None
    flow_run: str | None = None  # Prefect's id
    flow_run_name: str | None = None
    snapshot: int | None = None
    error: str | None = None
    tasks: dict[str, str] = {}  # each task's last state


def new_run_id() -> str:
    """Return a name that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + uuid4().hex[:3]


def save_run(store: Store, run: Run) -> None:
    store.write(run_name(run.id), run.model_dump_json().encode())


def read_runs(store: Store, names: Iterable[str]) -> Iterator[Run]:
    for name in names:
        with suppress(FileNotFoundError, ValueError):  # a power cut can leave an empty file
            yield Run.model_validate_json(store.read(run_name(name)))


def recent_runs(store: Store) -> Iterator[Run]:
    """Yield the recorded runs, newest first."""
    yield from read_runs(store, reversed(store.names("runs")))


def remembered_run(store: Store) -> Run | None:
    runs = (run for run in recent_runs(store) if run.state != "refused" and not run.one_off)
    return next(runs, None)


def remembered_job(store: Store) -> Job:
    return run.job if (run := remembered_run(store)) else Job()


def run_name(run: str) -> str:
    return f"runs/{run}.json"
