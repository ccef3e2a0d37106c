"""Ends, in Prefect, the runs whose process was killed. They would stay Running for ever."""

from contextlib import suppress

from prefect import get_client
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from gistmill.storage.store import Store
from gistmill.tasks.attempts import killed_runs, save_as_killed


def mark_dead_runs(store: Store, spared: str | None = None) -> None:
    """A retry from the UI has the id of the killed flow run, and is `spared`."""
    for run in killed_runs(store):
        if run.flow_run and run.flow_run != spared:
            with get_client(sync_client=True) as client, suppress(ObjectNotFound):
                state = client.read_flow_run(run.flow_run).state  # type: ignore[arg-type]
                if state and state.is_running():
                    crashed = Crashed(message="The run's process was killed.")  # type: ignore[var-annotated]
                    client.set_flow_run_state(run.flow_run, crashed, force=True)
        save_as_killed(store, run)
