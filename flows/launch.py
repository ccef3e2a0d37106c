"""Runs one plan from the command line, with the servers that it needs."""

import gc
from contextlib import ExitStack
from typing import TYPE_CHECKING

from gistmill.errors import GistmillError
from gistmill.flows.cluster import Cluster, open_cluster
from gistmill.flows.server import connected, flush, start_server
from gistmill.flows.services import Service
from gistmill.runs.attempts import close_run, open_run, recording_refusal
from gistmill.storage.plan import Plan
from gistmill.storage.runs import Run
from gistmill.storage.store import Store

if TYPE_CHECKING:
    from gistmill.tasks.summary import Summary


def launch(store: Store, plan: Plan, one_off: bool = False) -> Summary:
    """With `one_off`, the store does not remember the plan's job.

    The server, the workers and this process all do their imports at the same time.
    """
    with ExitStack() as stack:
        cluster = stack.enter_context(open_cluster(plan.settings.run))
        with recording_refusal(store):
            if not plan.idle:
                cluster.require_access(store)
            record = stack.enter_context(open_run(store, plan, one_off))
        server = stack.enter_context(start_server())
        if not plan.idle:
            cluster.start()
        return _run_flow(store, plan, record, cluster, server)


def _run_flow(
    store: Store, plan: Plan, record: Run, cluster: Cluster, server: Service | None
) -> Summary:
    gc.disable()  # imports make many objects and little garbage
    from prefect import flow
    from prefect.runtime import flow_run

    from gistmill.flows.adapter import PrefectExecutor
    from gistmill.flows.execution import execute
    from gistmill.flows.naming import errors_folder, tag_flow_run

    if not plan.idle:
        import gistmill.flows.stages
        import gistmill.flows.worker  # noqa: F401
    gc.freeze()
    gc.enable()
    executor = PrefectExecutor(store, cluster, plan.settings.run.retries)
    ids, summaries = [], []

    @flow(name="gistmill", flow_run_name=plan.run, persist_result=False)
    def pipeline() -> None:
        ids.append(flow_run.id)
        tag_flow_run(store)
        summaries.append(execute(store, plan, record, executor))

    with ExitStack() as stack:
        try:
            is_own = stack.enter_context(connected(server, errors_folder(store)))
        except GistmillError as error:
            close_run(store, record.model_copy(update={"state": "failed", "error": str(error)}))
            raise
        try:
            pipeline()
        finally:
            cluster.close()
            flush(next(iter(ids), None), len(executor.states), wait=is_own)
    return summaries[0]
