"""Serves the pipeline as a Prefect deployment."""

import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from gistmill.errors import SettingsError
from gistmill.flows.cluster import open_cluster
from gistmill.flows.locks import using
from gistmill.flows.mendable import is_mendable
from gistmill.flows.server import connected, start_server, ui_address
from gistmill.runs.attempts import prepare, remember
from gistmill.runs.jobs import Request, plan_request
from gistmill.storage.store import Store
from gistmill.tasks.summary import Summary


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
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.client.schemas.schedules import CronSchedule
    from prefect.types.entrypoint import EntrypointType

    from gistmill.flows.entry import pipeline
    from gistmill.flows.naming import deployment_name, errors_folder, serving_lock, store_tag
    from gistmill.flows.overlap import skipping_overdue_runs
    from gistmill.flows.recovery import free_deployment, mark_dead_runs

    try:
        schedule = CronSchedule(cron=cron, timezone=timezone)
    except ValueError:
        raise SettingsError(
            f'--cron "{cron}" in {timezone} is no schedule. For every hour, write "0 * * * *".'
        ) from None
    plan = plan_request(store, replace(request, waits=True))
    with open_cluster(plan.settings.run) as cluster:
        cluster.require_access(store)
    prepare(store, plan.job)
    name = deployment_name(store)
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
        stack.enter_context(connected(service, errors_folder(store)))
        with suppress(OSError):  # a home that cannot be written holds no history to erase
            serving_lock(store).parent.mkdir(mode=0o700, exist_ok=True)
            stack.enter_context(using(serving_lock(store)))
        mark_dead_runs(store)
        free_deployment(store, name)
        remember(store, plan.job)
        stack.enter_context(skipping_overdue_runs(name))
        announce(ui_address())
        reporting = pipeline.with_options(
            on_completion=[completed], on_failure=[failed], on_crashed=[crashed]
        )
        reporting.serve(
            name=name,
            schedules=[schedule],
            tags=[store_tag(store)],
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
