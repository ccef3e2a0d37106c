"""The plan for retrying a run."""

from difflib import get_close_matches

from gistmill.errors import InputError
from gistmill.fingerprint import code_version
from gistmill.runs.attempts import waiting_runs
from gistmill.runs.planning import make_plan, plan_again
from gistmill.storage.leases import live_holders
from gistmill.storage.plan import Plan, RunOptions, read_plan
from gistmill.storage.runs import Run, new_run_id, recent_runs
from gistmill.storage.snapshots import latest_manifest
from gistmill.storage.store import Store


def plan_retry(store: Store, name: str | None = None, task: str | None = None) -> Plan | None:
    """Return the plan that redoes a run's failed tasks, and `task`; or None if nothing failed.

    Without a name it is the last run that failed, or else the last that changed the store.
    """
    latest, waiting = latest_manifest(store), waiting_runs(store)
    record = _find(store, name) if name else waiting[-1] if waiting else None
    run = new_run_id()
    if record and record.id in live_holders(store):
        raise InputError(f"Run {record.id} is still going on. Wait for it to end.")
    if not (record or latest) and (live := live_holders(store)):
        raise InputError(f"Run {live[0]} is still going on. Wait for it to end.")
    is_waiting = record and record.id in {own.id for own in waiting}
    if task and (is_waiting or latest):
        _require_task(store, task)
    if record and is_waiting:
        plan = read_plan(store, record.id)
        plan = plan.model_copy(update={"run": run, "retries": [*plan.retries, record.id]})
        if (plan.base, plan.code) != (latest.snapshot if latest else 0, code_version()):
            plan = plan_again(store, plan)
        if task:
            redone, reruns = [*plan.redone, task], _counted(plan.reruns, task)
            plan = plan.model_copy(update={"redone": redone, "reruns": reruns, "idle": False})
        return plan
    if latest and task:
        reads, reruns = task.startswith("ingest"), _counted(latest.reruns, task)
        options = RunOptions(reads=reads, redone=[task], reruns=reruns)
        return make_plan(store, run, latest.job, options)
    return None


def _counted(reruns: dict[str, int], task: str) -> dict[str, int]:
    return reruns | {task: reruns.get(task, 0) + 1}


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
