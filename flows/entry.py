"""The flow that schedules and other flows call."""

from contextlib import ExitStack
from typing import Any

from prefect import flow, get_client
from prefect.context import FlowRunContext
from prefect.runtime import deployment, flow_run

from gistmill import STORE
from gistmill.flows.adapter import PrefectExecutor
from gistmill.flows.cluster import open_cluster
from gistmill.flows.execution import execute
from gistmill.flows.faults import patiently
from gistmill.flows.naming import tag_flow_run
from gistmill.runs.attempts import open_run, recording_refusal, waiting_runs
from gistmill.runs.jobs import Request, plan_request
from gistmill.runs.retrying import plan_retry
from gistmill.settings import RunSettings
from gistmill.storage.plan import Plan
from gistmill.storage.store import Store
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
        waits=deployment.id is not None,
    )
    opened = Store(store)
    tag_flow_run(opened)
    with ExitStack() as stack:
        with recording_refusal(opened, flow_run.id, flow_run.name):
            plan = patiently(RunSettings().retries, lambda: _plan(opened, request))
            cluster = stack.enter_context(open_cluster(plan.settings.run))
            if not plan.idle:
                cluster.start()
                cluster.require_access(opened)
            record = stack.enter_context(open_run(opened, plan, one_off=_is_custom_run()))
        executor = PrefectExecutor(opened, cluster, plan.settings.run.retries)
        return execute(opened, plan, record, executor)


def _is_custom_run() -> bool:
    """Return whether this is a deployment's run, with other parameters than its schedule gives."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    run = context.flow_run
    if run.deployment_id is None or (run.auto_scheduled and run.run_count == 1):
        return False
    with get_client(sync_client=True) as client:
        return run.parameters != client.read_deployment(run.deployment_id).parameters


def _plan(store: Store, request: Request) -> Plan:
    """The UI's Retry runs the same flow run again, which then takes up its stored plan."""
    earlier = [run.id for run in waiting_runs(store) if run.flow_run == flow_run.id]
    return (plan_retry(store, earlier[-1]) if earlier else None) or plan_request(store, request)


def _listed(locations: str | list[str] | None) -> list[str]:
    return [locations] if isinstance(locations, str) else locations or []
