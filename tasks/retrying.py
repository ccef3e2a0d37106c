"""The plan for retrying a run."""

from difflib import get_close_matches

from gistmill.errors import InputError
from gistmill.storage.leases import live_holders
from gistmill.storage.manifest import Manifest, latest_manifest
from gistmill.storage.plan import Damage, File, Intake, Plan, read_plan
from gistmill.storage.runs import Run, new_run_id, recent_runs, remembered_job
from gistmill.storage.store import Store
from gistmill.tasks.attempts import waiting_runs
from gistmill.tasks.listing import list_input
from gistmill.tasks.planning import finished_plan, make_plan, plan_again, replay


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
        plan = _once_more(store, latest, run)
    else:
        return None
    if task:
        _require_task(store, task)
        reruns = plan.reruns | {task: plan.reruns.get(task, 0) + 1}
        plan = plan.model_copy(update={"reruns": reruns, "idle": False})
    return plan


def _once_more(store: Store, latest: Manifest, run: str) -> Plan:
    """Execute the last plan again. If its files have changed, leave them to the next run."""
    plan = replay(store, latest, run)
    if plan and all(map(_is_unchanged, [*plan.documents.files, *plan.examples.files])):
        return plan
    if (plan := finished_plan(store, latest)) is None:
        return make_plan(store, run, remembered_job(store))
    on_top = {"run": run, "base": latest.snapshot, "parent": latest.snapshot, "mends": False}
    nothing_to_read = {"documents": Intake(), "examples": Intake(), "damage": Damage()}
    return plan.model_copy(update=on_top | nothing_to_read)


def _is_unchanged(file: File) -> bool:
    try:
        return any(file.version.startswith(f"{own.version} ") for own in list_input(file.url, []))
    except InputError:
        return False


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
