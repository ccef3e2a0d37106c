"""Executes a stored plan inside a flow run: build, commit, report and deliver."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from prefect import get_run_logger
from prefect.runtime import flow_run

from gistmill.errors import ExamplesError, InputError, SettingsError
from gistmill.flows.adapter import PrefectExecutor
from gistmill.flows.artifacts import publish_artifacts
from gistmill.flows.faults import TaskFailed, patiently
from gistmill.flows.recovery import mark_dead_runs
from gistmill.runs.attempts import close_run
from gistmill.runs.planning import plan_again
from gistmill.runs.runner import Runner
from gistmill.storage.garbage import StoreInUse, tidy
from gistmill.storage.manifest import Manifest
from gistmill.storage.objects import DamagedObject
from gistmill.storage.plan import Plan, save_plan
from gistmill.storage.runs import Run, save_run
from gistmill.storage.snapshots import read_manifest
from gistmill.storage.store import Store
from gistmill.tasks.commit import commit
from gistmill.tasks.deliver import deliver
from gistmill.tasks.report import report
from gistmill.tasks.summary import Summary, empty_summary, summarise

_MOST_REPAIRS = 3


def execute(store: Store, plan: Plan, record: Run, executor: PrefectExecutor) -> Summary:
    """Return the summary, and leave in the store a record of how the run ended."""
    insist = partial(patiently, plan.settings.run.retries)
    record = record.model_copy(update={"flow_run": flow_run.id, "flow_run_name": flow_run.name})
    insist(lambda: save_run(store, record))
    insist(lambda: mark_dead_runs(store, spared=flow_run.id))

    def close(**ending: object) -> None:
        ended = record.model_copy(update={"tasks": dict(executor.states), **ending})
        insist(lambda: close_run(store, ended))

    try:
        manifest = _snapshot(store, executor, plan)
        summary = (
            _finish(store, executor, plan, manifest) if manifest else empty_summary(store, plan)
        )
    except BaseException as error:
        executor.stop()
        refused = isinstance(error, InputError | SettingsError | ExamplesError)
        with suppress(Exception):  # the run's own error says more
            close(state="refused" if refused else "failed", error=_reason(error))
            if isinstance(error, TaskFailed):
                _tidy(store, plan)
        raise
    close(state="completed", snapshot=summary.snapshot)
    _tidy(store, plan)
    return summary.model_copy(update={"tasks": dict(executor.states)})


def _tidy(store: Store, plan: Plan) -> None:
    """The results stand whether this succeeds or not, and the next run tries again."""
    try:
        tidy(store, plan.run, plan.settings.run.keep_hours)
    except StoreInUse:
        get_run_logger().info("Another run is going on, so the clean-up is left to it.")
    except Exception as error:
        get_run_logger().warning("Old objects could not be removed: %s", error)


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, Exception) else "It was stopped."


def _snapshot(store: Store, executor: PrefectExecutor, plan: Plan) -> Manifest | None:
    """Build and commit. A run that loses the race plans again from the winner."""
    insist: Callable[..., Manifest] = partial(patiently, plan.settings.run.retries)
    repairs = 0
    while True:
        base = insist(partial(read_manifest, store, plan.base)) if plan.base else None
        if plan.idle:
            get_run_logger().info("Nothing has changed since snapshot %d.", plan.base)
            return base
        from gistmill.flows.stages import build_snapshot  # an idle run needs none of the library

        try:
            built = build_snapshot(Runner(executor, plan.reruns), plan, base)
            if manifest := executor.act("commit", partial(commit, store, plan, base, built), built):
                return manifest
        except DamagedObject:
            # The new plan mends the base snapshot. Any other object is made again by its step.
            if (repairs := repairs + 1) > _MOST_REPAIRS:
                raise
        plan = executor.act("plan", partial(_plan_again, store, plan))


def _plan_again(store: Store, plan: Plan) -> Plan:
    plan = plan_again(store, plan)
    save_plan(store, plan)
    return plan


def _finish(store: Store, executor: PrefectExecutor, plan: Plan, manifest: Manifest) -> Summary:
    run, after = Runner(executor, manifest.reruns), manifest.tables["topics"]

    def delivered() -> list[str]:
        if not manifest.undelivered:
            return []
        return executor.act("deliver", partial(deliver, store, manifest, plan.job.output), after)

    def summarised(files: list[str]) -> Summary:
        summary = summarise(store, manifest, plan, files)
        publish_artifacts(summary)
        return summary

    _, summary = run.both(
        lambda: run(report, manifest.snapshot, manifest.run, after),
        lambda: executor.act("summary", partial(summarised, delivered()), after),
    )
    return summary
