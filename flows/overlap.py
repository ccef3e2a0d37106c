"""Cancels the scheduled runs that fall due while another is going on. Other runs wait their turn.

Prefect has one strategy for all the runs of a deployment: it cancels them all, or queues them all.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from datetime import UTC, datetime

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.settings import get_current_settings
from prefect.states import Cancelled

_WAITING = ["Scheduled", "Late", "AwaitingConcurrencySlot"]
_SKIPPED = "It could not start at its time. The next run takes its documents."


@contextmanager
def skipping_overdue_runs(deployment: str) -> Iterator[None]:
    """Those that are overdue at the start go too: they have an earlier `serve`'s parameters."""
    named = DeploymentFilter.model_validate({"name": {"any_": [deployment]}})
    stopped = threading.Event()

    def watch() -> None:
        while not stopped.wait(get_current_settings().runner.poll_frequency):
            # The next look makes up for an outage.
            with suppress(Exception), get_client(sync_client=True) as client:
                if _is_busy(client, named):
                    _cancel_overdue_runs(client, named)

    with get_client(sync_client=True) as client:
        _cancel_overdue_runs(client, named)
    threading.Thread(target=copy_context().run, args=[watch], daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _is_busy(client: SyncPrefectClient, named: DeploymentFilter) -> bool:
    deployments = client.read_deployments(deployment_filter=named)
    limits = (deployment.global_concurrency_limit for deployment in deployments)
    return any(limit and limit.active_slots for limit in limits)


def _cancel_overdue_runs(client: SyncPrefectClient, named: DeploymentFilter) -> None:
    overdue = {"expected_start_time": {"before_": datetime.now(UTC)}}
    due = FlowRunFilter.model_validate({"state": {"name": {"any_": _WAITING}}, **overdue})
    for run in client.read_flow_runs(deployment_filter=named, flow_run_filter=due):
        if run.auto_scheduled and not run.run_count:  # a retry was asked for by someone
            client.set_flow_run_state(run.id, Cancelled(message=_SKIPPED))
