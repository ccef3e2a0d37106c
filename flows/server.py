"""The Prefect server of a command: the user's, or one that is started for it."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from uuid import UUID

from gistmill.errors import SettingsError
from gistmill.flows.services import Service

_RECORDING_SECONDS = 30


def start_server(port: int = 0, ui: bool = False) -> AbstractContextManager[Service | None]:
    """Start a server in the background, unless `PREFECT_API_URL` names one."""
    if os.environ.get("PREFECT_API_URL"):
        return nullcontext()
    mode = "ui" if ui else "api"
    return Service("The Prefect server", "gistmill.flows.prefect_service", port, mode)


@contextmanager
def connected(service: Service | None) -> Iterator[None]:
    """Point Prefect at the server."""
    from prefect import get_client
    from prefect.settings import PREFECT_API_URL, temporary_settings

    address = service.address() if service else os.environ["PREFECT_API_URL"]
    with temporary_settings({PREFECT_API_URL: address}):
        if not (service and service.is_running()):
            with get_client(sync_client=True, httpx_settings={"timeout": 10}) as client:
                if error := client.api_healthcheck():
                    raise SettingsError(
                        f"The Prefect server in PREFECT_API_URL does not answer ({error}). "
                        "Start it, or unset the variable."
                    )
        yield


def ui_address() -> str:
    """Return where the UI of the connected server is."""
    from prefect.settings import get_current_settings

    return str(get_current_settings().ui_url)


def flush(flow_run: UUID | None, tasks: int, wait: bool) -> None:
    """Send the pending events and logs. With `wait`, also see the server record the tasks' ends."""
    from prefect import get_client
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=_RECORDING_SECONDS)
    APILogWorker.drain_all(timeout=_RECORDING_SECONDS)
    if not wait or flow_run is None:
        return
    ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}}
    query = {"task_runs": {"flow_run_id": {"any_": [str(flow_run)]}, **ended}}
    deadline = time.monotonic() + _RECORDING_SECONDS
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            if client.request("POST", "/task_runs/count", json=query).json() >= tasks:
                return
            time.sleep(0.05)
