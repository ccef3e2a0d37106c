"""Serves the pipeline as a Prefect deployment."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import copy_context
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.settings import get_current_settings
from prefect.states import Cancelled
from prefect.types.entrypoint import EntrypointType

from gistmill.errors import SettingsError
from gistmill.flows.cluster import Cluster
from gistmill.flows.entry import pipeline
from gistmill.flows.faults import is_mendable
from gistmill.flows.servers import history
from gistmill.flows.servers.connection import connected, start_server, ui_address
from gistmill.flows.servers.home import using
from gistmill.runs.attempts import prepare, remember
from gistmill.runs.jobs import Request, plan_request
from gistmill.storage.store import Store
from gistmill.tasks.summary import Summary

_WAITING = ["Scheduled", "Late", "AwaitingConcurrencySlot"]
_SKIPPED = "It could not start at its time. The next run takes its documents."


def serve_job(
    store: Store,
    request: Request,
    cron: str,
    timezone: str,
    port: int,
    announce: Callable[[str], None],
    report: Callable[[Summary | str], None],
) -> None:
    """Check the job, then start a run at each of the schedule's times until stopped.

    `announce` gets the UI's address, and `report` each run's summary, or why it failed.
    """
    try:
        schedule = CronSchedule(cron=cron, timezone=timezone)
    except ValueError:
        raise SettingsError(
            f'--cron "{cron}" in {timezone} is no schedule. For every hour, write "0 * * * *".'
        ) from None
    plan = plan_request(store, replace(request, waits=True))
    with closing(Cluster(plan.settings.run)) as cluster:
        cluster.require_access(store)
    prepare(store, plan.job)
    name = history.deployment_name(store)
    job = plan.job.model_dump(mode="json", exclude={"overrides"})
    flags = {"refit": request.refit, "prune": request.prune, "forget": True}

    def completed(flow: object, flow_run: object, state: Any) -> None:
        report(state.result())

    def failed(flow: object, flow_run: object, state: Any) -> None:
        error = state.result(raise_on_failure=False)
        report(str(error))
        if not is_mendable(error):
            traceback.print_exception(error)

    def crashed(flow: object, flow_run: object, state: Any) -> None:
        report(state.message)

    with ExitStack() as stack:
        service = stack.enter_context(start_server(port, ui=True))
        stack.enter_context(connected(service, history.errors_folder(store)))
        with suppress(OSError):  # a home that cannot be written holds no history to erase
            history.serving_lock(store).parent.mkdir(mode=0o700, exist_ok=True)
            stack.enter_context(using(history.serving_lock(store)))
        history.mark_dead_runs(store)
        history.free_deployment(store, name)
        remember(store, plan.job)
        stack.enter_context(_skipping_overdue_runs(name))
        announce(ui_address())
        reporting = pipeline.with_options(
            on_completion=[completed], on_failure=[failed], on_crashed=[crashed]
        )
        reporting.serve(
            name=name,
            schedules=[schedule],
            tags=[history.store_tag(store)],
            parameters={**job, **flags, "store": store.url, "settings": plan.job.overrides},
            # The runner's own limit starts waiting runs in order, and the server's holds for a
            # second `serve` too.
            limit=1,
            global_limit=ConcurrencyLimitConfig(
                limit=1, collision_strategy=ConcurrencyLimitStrategy.ENQUEUE
            ),
            entrypoint_type=EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )


@contextmanager
def _skipping_overdue_runs(deployment: str) -> Iterator[None]:
    """Cancel the scheduled runs that fall due while another is going on. Others wait their turn.

    Prefect itself would cancel all or queue all. Those that are overdue at the start go too: they
    have an earlier `serve`'s parameters.
    """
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
