"""Ends, in Prefect, the runs whose process was killed. They would stay Running for ever."""

from contextlib import suppress
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import (
    DeploymentFilter,
    FlowRunFilter,
    TaskRunFilter,
)
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from gistmill.runs.attempts import killed_runs, live_runs, save_as_killed
from gistmill.storage.store import Store

UNFINISHED = {"state": {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}}
_KILLED = "The run's process was killed."


def mark_dead_runs(store: Store, spared: str | None = None) -> None:
    """A retry from the UI has the id of the killed flow run, and is `spared`."""
    for run in killed_runs(store):
        if run.flow_run and run.flow_run != spared:
            _crash(UUID(run.flow_run))
        save_as_killed(store, run)


def free_deployment(store: Store, name: str) -> None:
    """End the runs that an earlier `serve` left, which hold the deployment's one slot."""
    live = {run.flow_run for run in live_runs(store)}
    with get_client(sync_client=True) as client:
        unfinished = client.read_flow_runs(
            deployment_filter=DeploymentFilter.model_validate({"name": {"any_": [name]}}),
            flow_run_filter=FlowRunFilter.model_validate(UNFINISHED),
        )
    for run in unfinished:
        if str(run.id) not in live:
            _crash(run.id)


def _crash(flow_run: UUID) -> None:
    """The run may be in another server's database, or have been deleted."""
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        state = client.read_flow_run(flow_run).state
        if state and not state.is_final() and not state.is_scheduled():
            client.set_flow_run_state(flow_run, Crashed(message=_KILLED), force=True)
        own = TaskRunFilter.model_validate({"flow_run_id": {"any_": [flow_run]}, **UNFINISHED})
        for task in client.read_task_runs(task_run_filter=own):
            client.set_task_run_state(task.id, Crashed(message=_KILLED), force=True)
