"""Serves the pipeline as a Prefect deployment."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from gistmill.errors import SettingsError
from gistmill.flows.cluster import open_cluster
from gistmill.flows.server import connected, start_server, ui_address
from gistmill.storage.objects import digest
from gistmill.storage.store import Store
from gistmill.tasks.attempts import prepare
from gistmill.tasks.jobs import Request, plan_request
from gistmill.tasks.summary import Summary


def serve_job(
    store: Store,
    request: Request,
    cron: str,
    timezone: str,
    port: int,
    announce: Callable[[str], None],
    report: Callable[[Summary], None],
) -> None:
    """Check the job, then start a run at each of the schedule's times until stopped.

    `announce` gets the UI's address, and `report` is called in the process of each finished run.
    """
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.client.schemas.schedules import CronSchedule
    from prefect.types.entrypoint import EntrypointType

    from gistmill.flows.entry import pipeline
    from gistmill.flows.recovery import free_deployment, mark_dead_runs

    try:
        schedule = CronSchedule(cron=cron, timezone=timezone)
    except ValueError:
        raise SettingsError(
            f'--cron "{cron}" in {timezone} is no schedule. For every hour, write "0 * * * *".'
        ) from None
    plan = plan_request(store, request)
    with open_cluster(plan.settings.run) as cluster:
        cluster.require_access(store)
    prepare(store, plan.job)
    name = f"{PurePosixPath(store.url).name}-{digest(store.url)[:6]}"
    job = plan.job.model_dump(mode="json", exclude={"overrides"})
    flags = {"refit": request.refit, "prune": request.prune, "forget": True}

    def completed(flow: object, flow_run: object, state: Any) -> None:
        report(state.result())

    with start_server(port, ui=True) as service, connected(service):
        mark_dead_runs(store)
        free_deployment(store, name)
        announce(ui_address())
        reporting = pipeline.with_options(on_completion=[completed])
        reporting.serve(
            name=name,
            schedules=[schedule],
            parameters={**job, **flags, "store": store.url, "settings": plan.job.overrides},
            global_limit=ConcurrencyLimitConfig(
                limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
            ),
            entrypoint_type=EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )
