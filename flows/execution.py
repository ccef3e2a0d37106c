"""Executes a stored plan: build, commit, report and deliver."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from gistmill.errors import ExamplesError, InputError, SettingsError
from gistmill.flows.faults import TaskFailed, patiently
from gistmill.runs.attempts import close_run
from gistmill.runs.planning import plan_again
from gistmill.runs.runner import Executor, Runner
from gistmill.storage.garbage import StoreInUse, tidy
from gistmill.storage.manifest import Manifest
from gistmill.storage.objects import DamagedObject
from gistmill.storage.plan import Plan, save_plan
from gistmill.storage.runs import Run
from gistmill.storage.snapshots import read_manifest
from gistmill.storage.store import Store
from gistmill.tasks.commit import commit
from gistmill.tasks.deliver import deliver
from gistmill.tasks.report import report
from gistmill.tasks.summary import Summary, empty_summary, summarise

_MOST_REPAIRS = 3


class RunExecutor(Executor, Protocol):
    """What a whole run needs, beyond the results of steps."""

    states: list[tuple[str, str]]  # each task's name, and how it ended

    def act[Result](self, name: str, action: Callable[[], Result], after: object = None) -> Result:
        """Run something that has effects, and so is never cached, as a task in this process."""

    def log(self, level: int, message: str) -> None: ...

    def show(self, summary: Summary) -> None: ...

    def stop(self) -> None:
        """Start no more tasks, and let those under way end."""


def execute(store: Store, plan: Plan, record: Run, executor: RunExecutor) -> Summary:
    """Return the summary, and leave in the store a record of how the run ended."""

    def close(**ending: object) -> None:
        ended = record.model_copy(update={"tasks": dict(executor.states), **ending})
        patiently(plan.settings.run.retries, lambda: close_run(store, ended))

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
                _tidy(store, executor, plan)
        raise
    close(state="completed", snapshot=summary.snapshot)
    _tidy(store, executor, plan)
    return summary.model_copy(update={"tasks": dict(executor.states)})


def _tidy(store: Store, executor: RunExecutor, plan: Plan) -> None:
    """The results stand whether this succeeds or not, and the next run tries again."""
    try:
        tidy(store, plan.run, plan.settings.run.keep_hours)
    except StoreInUse:
        executor.log(logging.INFO, "Another run is going on, so the clean-up is left to it.")
    except Exception as error:
        executor.log(logging.WARNING, f"Old objects could not be removed: {error}")


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, Exception) else "It was stopped."


def _snapshot(store: Store, executor: RunExecutor, plan: Plan) -> Manifest | None:
    """Build and commit. A run that loses the race plans again from the winner."""
    insist: Callable[..., Manifest] = partial(patiently, plan.settings.run.retries)
    repairs = 0
    while True:
        base = insist(partial(read_manifest, store, plan.base)) if plan.base else None
        if plan.idle:
            executor.log(logging.INFO, f"Nothing has changed since snapshot {plan.base}.")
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


def _finish(store: Store, executor: RunExecutor, plan: Plan, manifest: Manifest) -> Summary:
    run, after = Runner(executor, manifest.reruns), manifest.tables["topics"]

    def delivered() -> list[str]:
        if not manifest.undelivered:
            return []
        return executor.act("deliver", partial(deliver, store, manifest, plan.job.output), after)

    def summarised(files: list[str]) -> Summary:
        summary = summarise(store, manifest, plan, files)
        executor.show(summary)
        return summary

    _, summary = run.both(
        lambda: run(report, manifest.snapshot, manifest.run, after),
        lambda: executor.act("summary", partial(summarised, delivered()), after),
    )
    return summary
