"""The Prefect server of a command: the user's, or one that is started for it."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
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
def connected(service: Service | None, errors: Path | None = None) -> Iterator[bool]:
    """Point Prefect at the server, and give whether that is the one started for this command.

    `errors` is the folder for the exceptions that Prefect saves.
    """
    from prefect.exceptions import PrefectHTTPStatusError
    from prefect.settings import (
        PREFECT_API_URL,
        PREFECT_LOCAL_STORAGE_PATH,
        get_current_settings,
        temporary_settings,
    )

    # A profile or a file can name a server too, which only Prefect's settings tell.
    users = os.environ.get("PREFECT_API_URL") or get_current_settings().api.url
    address = service.address() if service and not users else users
    storage = errors or get_current_settings().results.local_storage_path
    with temporary_settings({PREFECT_API_URL: address, PREFECT_LOCAL_STORAGE_PATH: storage}):
        try:
            _require_answer()
            yield not users
        except PrefectHTTPStatusError as error:
            if not _is_refusal(error):
                raise
            raise SettingsError(
                f"The Prefect server refuses the credentials ({error.response.status_code}). "
                "Check PREFECT_API_KEY for Prefect Cloud, or else PREFECT_API_AUTH_STRING."
            ) from None


def _require_answer() -> None:
    """Ask for data, since `/health` answers without looking at the credentials."""
    from prefect import get_client

    try:
        with get_client(sync_client=True, httpx_settings={"timeout": 10}) as client:
            client.read_flows(limit=1)
    except Exception as error:
        if _is_refusal(error):
            raise
        reason = str(error).partition("\n")[0] or type(error).__name__
        raise SettingsError(
            f"The Prefect server in PREFECT_API_URL does not answer ({reason}). "
            "Start it, or unset the variable."
        ) from None


def _is_refusal(error: Exception) -> bool:
    from prefect.exceptions import PrefectHTTPStatusError

    return isinstance(error, PrefectHTTPStatusError) and error.response.status_code in (401, 403)


def ui_address() -> str:
    """Return where the UI of the connected server is."""
    from prefect.settings import get_current_settings

    return str(get_current_settings().ui_url)


def flush(flow_run: UUID | None, tasks: int, wait: bool) -> None:
    """Send the pending events and logs. With `wait`, also see the server record the tasks' ends.

    Only a server that is about to be stopped needs that, and another may limit the requests.
    """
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
