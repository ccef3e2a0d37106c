"""The Prefect server of a command: the user's, or one that is started for it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from gistmill.errors import SettingsError
from gistmill.flows.servers import Service


def start_server(port: int = 0, ui: bool = False) -> AbstractContextManager[Service | None]:
    """Start a server in the background, unless `PREFECT_API_URL` names one."""
    if os.environ.get("PREFECT_API_URL"):
        return nullcontext()
    mode = "ui" if ui else "api"
    return Service("The Prefect server", "gistmill.flows.servers.prefect_server", port, mode)


@contextmanager
def connected(service: Service | None, errors: Path | None = None) -> Iterator[bool]:
    """Point Prefect at the server, and give whether that is the one started for this command.

    `errors` is the folder for the exceptions that Prefect saves.
    """
    from prefect import get_client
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
        answered = False
        try:
            with get_client(sync_client=True, httpx_settings={"timeout": 10}) as client:
                client.read_flows(limit=1)  # `/health` answers without looking at the credentials
            answered = True
            yield not users
        except Exception as error:
            status = error.response.status_code if isinstance(error, PrefectHTTPStatusError) else 0
            if status in (401, 403):
                raise SettingsError(
                    f"The Prefect server refuses the credentials ({status}). "
                    "Check PREFECT_API_KEY for Prefect Cloud, or else PREFECT_API_AUTH_STRING."
                ) from None
            if answered:
                raise
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise SettingsError(
                f"The Prefect server in PREFECT_API_URL does not answer ({reason}). "
                "Start it, or unset the variable."
            ) from None


def ui_address() -> str:
    """Return where the UI of the connected server is."""
    from prefect.settings import get_current_settings

    return str(get_current_settings().ui_url)
