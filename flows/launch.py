"""Runs one plan from the command line, with the servers that it needs."""

from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from gistmill.errors import GistmillError
from gistmill.flows.cluster import Cluster
from gistmill.flows.servers import Service
from gistmill.flows.servers.connection import connected
from gistmill.flows.servers.prefect_internals import flush
from gistmill.runs.attempts import close_run, open_run, recording_refusal
from gistmill.storage.plan import Plan
from gistmill.storage.store import Store

if TYPE_CHECKING:
    from gistmill.tasks.summary import Summary


def launch(store: Store, plan: Plan, server: Service | None, one_off: bool = False) -> Summary:
    """With `one_off`, the store does not remember the plan's job."""
    with ExitStack() as stack:
        cluster = stack.enter_context(closing(Cluster(plan.settings.run)))
        with recording_refusal(store):
            if not plan.idle:
                cluster.require_access(store)
            record = stack.enter_context(open_run(store, plan, one_off))
        if not plan.idle:
            cluster.start()
        # The servers do their imports while this process does its own.
        from gistmill.flows.adapter import PrefectExecutor
        from gistmill.flows.entry import PLANNED, PlannedRun, pipeline
        from gistmill.flows.servers.history import errors_folder

        if not plan.idle:
            import gistmill.flows.stages
            import gistmill.flows.worker  # noqa: F401
        try:
            is_own = stack.enter_context(connected(server, errors_folder(store)))
        except GistmillError as error:
            close_run(store, record.model_copy(update={"state": "failed", "error": str(error)}))
            raise
        run = PlannedRun(plan, record, PrefectExecutor(store, cluster, plan.settings.run.retries))
        try:
            with PLANNED.set(run):
                return pipeline.with_options(flow_run_name=plan.run)(store=store.url)
        finally:
            cluster.close()
            flush(run.record.flow_run, len(run.executor.states), wait=is_own)
