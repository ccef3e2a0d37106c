"""A run's life in the store: its start, its end, and the plan for retrying it."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from difflib import get_close_matches

from gistmill.errors import InputError
from gistmill.storage.job import Job
from gistmill.storage.leases import GC, lease, live_holders
from gistmill.storage.manifest import latest_manifest
from gistmill.storage.plan import Plan, plan_name, read_plan, save_plan, unfinished_runs
from gistmill.storage.runs import Run, new_run_id, read_run, recent_runs, remembered_job, save_run
from gistmill.storage.store import MARKER, Store
from gistmill.tasks.planning import make_plan, plan_again, replay


def prepare(store: Store, job: Job) -> None:
    """Mark the store, and try a new `--output`: a snapshot stays owed to the one that it names."""
    if job.output and job.output != remembered_job(store).output:
        with Store(job.output).probe():
            pass
    store.write(MARKER, b"This folder is a gistmill store, so it is never read as input.\n")


@contextmanager
def open_run(store: Store, plan: Plan) -> Iterator[Run]:
    """Store the plan and the run's record, and keep `gc` away while the run lasts."""
    prepare(store, plan.job)
    with lease(store, plan.run):
        while GC in live_holders(store):
            time.sleep(1)
        record = Run(id=plan.run, job=plan.job, started=datetime.now(UTC))
        save_run(store, record)
        save_plan(store, plan)
        yield record


def close_run(store: Store, run: Run) -> None:
    """Record the end. Success also settles the failed runs before it on the same inputs."""
    seconds = (datetime.now(UTC) - run.started).total_seconds()
    save_run(store, run.model_copy(update={"seconds": seconds}))
    settled = [] if run.state == "failed" else [run.id]
    if run.state == "completed":
        settled += [other.id for other in waiting_runs(store) if other.job.inputs == run.job.inputs]
    store.delete(map(plan_name, settled))


def waiting_runs(store: Store) -> list[Run]:
    """Return the runs that ended without finishing, oldest first."""
    unfinished = unfinished_runs(store)
    live = live_holders(store)
    return _records(store, (name for name in unfinished if name not in live))


def live_runs(store: Store) -> list[Run]:
    return _records(store, live_holders(store))


def killed_runs(store: Store) -> list[Run]:
    return [run for run in waiting_runs(store) if run.state == "running"]


def save_as_killed(store: Store, run: Run) -> None:
    save_run(store, run.model_copy(update={"state": "failed", "error": "Its process was killed."}))


def plan_retry(store: Store, name: str | None = None, task: str | None = None) -> Plan | None:
    """Return the plan that redoes a run's failed tasks, and `task`; or None if nothing failed.

    Without a name it is the last run that failed, or else the last that changed the store.
    """
    latest, waiting = latest_manifest(store), waiting_runs(store)
    record = _find(store, name) if name else waiting[-1] if waiting else None
    run = new_run_id()
    if record and record.id in live_holders(store):
        raise InputError(f"Run {record.id} is still going on. Wait for it to end.")
    if record and record.id in {own.id for own in waiting}:
        plan = read_plan(store, record.id).model_copy(update={"run": run})
        if plan.parent != (latest.snapshot if latest else 0):
            plan = plan_again(store, plan)
    elif latest and task:
        job = next(own.job for own in recent_runs(store) if own.state != "refused")
        plan = replay(store, latest, run) or make_plan(store, run, job)
    else:
        return None
    if task:
        _require_task(store, task)
        reruns = plan.reruns | {task: plan.reruns.get(task, 0) + 1}
        plan = plan.model_copy(update={"reruns": reruns, "idle": False})
    return plan


def _records(store: Store, names: Iterable[str]) -> list[Run]:
    runs = []
    for name in names:
        with suppress(FileNotFoundError, ValueError):  # a power cut can leave an empty file
            runs.append(read_run(store, name))
    return runs


def _find(store: Store, name: str) -> Run:
    for run in recent_runs(store):
        if name in (run.id, run.flow_run, run.flow_run_name):
            return run
    raise InputError(f'{store} has no run "{name}". `gistmill status` lists the runs.')


def _require_task(store: Store, task: str) -> None:
    names = {name for run in recent_runs(store) for name in run.tasks}
    if task not in names and not any(name.startswith(f"{task}-") for name in names):
        nearest = get_close_matches(task, names, n=3, cutoff=0)
        remedy = f"Did you mean {', '.join(nearest)}?" if nearest else "Retry without --task."
        raise InputError(f'No run has a task "{task}". {remedy}')
