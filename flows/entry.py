"""The flow, which the command, a schedule and other flows all call."""

from contextlib import ExitStack, closing
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from prefect import flow, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.runtime import deployment, flow_run

from gistmill import STORE
from gistmill.flows.adapter import PrefectExecutor
from gistmill.flows.cluster import Cluster
from gistmill.flows.execution import execute
from gistmill.flows.faults import patiently
from gistmill.flows.servers.history import mark_dead_runs, store_tag
from gistmill.runs.attempts import open_run, recording_refusal, waiting_runs
from gistmill.runs.jobs import Request, plan_request
from gistmill.runs.retrying import plan_retry
from gistmill.settings import RunSettings
from gistmill.storage.plan import Plan
from gistmill.storage.runs import Run, save_run
from gistmill.storage.store import Store
from gistmill.tasks.summary import Summary


@dataclass
class PlannedRun:
    """A run whose plan is stored, and whose cluster is starting."""

    plan: Plan
    record: Run
    executor: PrefectExecutor


PLANNED = ContextVar[PlannedRun | None]("planned", default=None)
"""The command plans while its server starts, and so before the flow can."""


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
    _tag_flow_run(opened)
    with ExitStack() as stack:
        run = _open(stack, opened, request)
        names = {"flow_run": flow_run.id, "flow_run_name": flow_run.name}
        run.record, retries = run.record.model_copy(update=names), run.plan.settings.run.retries
        patiently(retries, lambda: save_run(opened, run.record))
        patiently(retries, lambda: mark_dead_runs(opened, spared=flow_run.id))
        return execute(opened, run.plan, run.record, run.executor)


def _open(stack: ExitStack, store: Store, request: Request) -> PlannedRun:
    # This cannot be in the flow's body: `serve` pickles that, with the variables that it names.
    if planned := PLANNED.get():
        return planned
    with recording_refusal(store, flow_run.id, flow_run.name):
        plan = patiently(RunSettings().retries, lambda: _plan(store, request))
        cluster = stack.enter_context(closing(Cluster(plan.settings.run)))
        if not plan.idle:
            cluster.start()
            cluster.require_access(store)
        record = stack.enter_context(open_run(store, plan, one_off=_is_custom_run()))
    return PlannedRun(plan, record, PrefectExecutor(store, cluster, plan.settings.run.retries))


def _current_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context and context.flow_run
    return context.flow_run


def _tag_flow_run(store: Store) -> None:
    """Tag the flow run alone: each task with a tag would ask the server for a slot."""
    run, tag = _current_run(), store_tag(store)
    if tag not in run.tags:
        with get_client(sync_client=True) as client:
            client.update_flow_run(run.id, tags=[*run.tags, tag])


def _is_custom_run() -> bool:
    """Return whether this is a deployment's run, with other parameters than its schedule gives."""
    run = _current_run()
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
