"""The flow that schedules and other flows call."""

from typing import Any

from prefect import flow
from prefect.runtime import flow_run

from gistmill.defaults import STORE
from gistmill.flows.adapter import PrefectExecutor
from gistmill.flows.cluster import open_cluster
from gistmill.flows.execution import execute
from gistmill.flows.faults import patiently
from gistmill.settings import RunSettings
from gistmill.storage.plan import Plan
from gistmill.storage.store import Store
from gistmill.tasks.attempts import open_run, waiting_runs
from gistmill.tasks.jobs import Request, plan_request
from gistmill.tasks.retrying import plan_retry
from gistmill.tasks.summary import Summary


@flow(name="gistmill", persist_result=False)
def pipeline(
    inputs: str | list[str] | None = None,
    store: str = STORE,
    examples: str | list[str] | None = None,
    corrections: str | None = None,
    gold_phrases: str | None = None,
    source: str | None = None,
    output: str | None = None,
    config: str | None = None,
    settings: dict[str, Any] | None = None,
    refit: bool = False,
    prune: bool = False,
    forget: bool = False,
) -> Summary:
    """Find the topics, phrases and labels of what is new in the inputs, as `gistmill run` does.

    `settings` has keys such as `topics.count`. What is left out is taken from the store's last job.
    """
    request = Request(
        inputs=_listed(inputs),
        source=source,
        examples=_listed(examples),
        corrections=corrections,
        gold_phrases=gold_phrases,
        output=output,
        config=config,
        settings=settings or {},
        refit=refit,
        prune=prune,
        forget=forget,
    )
    opened = Store(store)
    plan = patiently(RunSettings().retries, lambda: _plan(opened, request))
    with open_cluster(plan.settings.run) as cluster:
        if not plan.idle:
            cluster.start()
            cluster.require_access(opened)
        with open_run(opened, plan) as record:
            executor = PrefectExecutor(opened, cluster, plan.settings.run.retries)
            return execute(opened, plan, record, executor)


def _plan(store: Store, request: Request) -> Plan:
    """The UI's Retry runs the same flow run again, which then takes up its stored plan."""
    earlier = [run.id for run in waiting_runs(store) if run.flow_run == flow_run.id]
    return (plan_retry(store, earlier[-1]) if earlier else None) or plan_request(store, request)


def _listed(locations: str | list[str] | None) -> list[str]:
    return [locations] if isinstance(locations, str) else locations or []
