"""A run's life in the store: its start and its end."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from gistmill.storage.leases import await_clean_ups, lease, live_holders
from gistmill.storage.plan import Plan, plan_name, save_plan, unfinished_runs
from gistmill.storage.runs import Job, Run, new_run_id, read_runs, remembered_job, save_run
from gistmill.storage.store import MARKER, Store


def prepare(store: Store, job: Job) -> None:
    """Mark the store, and try a new `--output`: a snapshot stays owed to the one that it names."""
    if job.output and job.output != remembered_job(store).output:
        Store(job.output).require_writable()
    store.write(MARKER, b"This folder is a gistmill store, so it is never read as input.\n")


def remember(store: Store, job: Job) -> None:
    """Make a job the remembered one before any run of it."""
    if job != remembered_job(store):
        save_run(store, Run(id=new_run_id(), job=job, started=datetime.now(UTC), state="served"))


@contextmanager
def recording_refusal(
    store: Store, flow_run: str | None = None, flow_run_name: str | None = None
) -> Iterator[None]:
    """Let `status` show an error that comes before a run has a record. No store is made for it."""
    try:
        yield
    except Exception as error:
        with suppress(Exception):  # the run's own error says more
            if store.size(MARKER) is not None:
                record = Run(id=new_run_id(), job=Job(), started=datetime.now(UTC), state="refused")
                reason = str(error).encode(errors="replace").decode()  # it may name any file
                ending = {"error": reason, "flow_run": flow_run, "flow_run_name": flow_run_name}
                save_run(store, record.model_copy(update=ending))
        raise


@contextmanager
def open_run(store: Store, plan: Plan, one_off: bool = False) -> Iterator[Run]:
    """Store the plan and the run's record, and keep `gc` away while the run lasts."""
    prepare(store, plan.job)
    with lease(store, plan.run):
        await_clean_ups(store)
        record = Run(id=plan.run, job=plan.job, started=datetime.now(UTC), one_off=one_off)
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
    unfinished, live = unfinished_runs(store), live_holders(store)
    return list(read_runs(store, (name for name in unfinished if name not in live)))


def live_runs(store: Store) -> list[Run]:
    return list(read_runs(store, live_holders(store)))


def killed_runs(store: Store) -> list[Run]:
    return [run for run in waiting_runs(store) if run.state == "running"]


def save_as_killed(store: Store, run: Run) -> None:
    save_run(store, run.model_copy(update={"state": "failed", "error": "Its process was killed."}))
