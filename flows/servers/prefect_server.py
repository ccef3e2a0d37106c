"""A Prefect server on loopback: `python -m gistmill.flows.servers.prefect_server PORT api|ui`.

With `api` it only records runs. With `ui` it also serves the UI and starts scheduled runs. If
Prefect's own settings name a server, that one's address is announced and none is started.
"""

import asyncio
import os
import signal
import socket
import sqlite3
import sys
import threading
import time
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import locket
import uvicorn

from gistmill.flows.servers import announce, home, prefect_internals, when_parent_leaves

_KEPT = timedelta(days=30)
_HEAD_START_SECONDS = 1
_TIDYING_INTERVAL_SECONDS = 3600
_DEFAULTS = {
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    # Prefect rounds this down to whole seconds, and at 0 its recorder spins on a whole core.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "200",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "1",
    # A lease in memory would be lost with the server, and its run would hold the slot for ever.
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": (
        "prefect.server.concurrency.lease_storage.filesystem"
    ),
}
_RECORDING_ONLY = {
    "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
}


def main(port: int, with_ui: bool) -> None:
    when_parent_leaves(_stop)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(
            f"port {port} cannot be used ({os.strerror(error.errno or 0)}). Give another --port."
        )
    port = listener.getsockname()[1]
    folder = os.environ.get("PREFECT_HOME", "~/.prefect")
    own = {
        "PREFECT_UI_API_URL": "/api",
        "PREFECT_UI_STATIC_DIRECTORY": os.path.expanduser(f"{folder}/gistmill/ui"),  # noqa: PTH111
        # By default any web page in the user's browser could call the API.
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://127.0.0.1:{port}",
    }
    for name, value in (_DEFAULTS | own | ({} if with_ui else _RECORDING_ONLY)).items():
        os.environ.setdefault(name, value)
    asyncio.run(_serve(listener, with_ui))


def _stop() -> None:
    """Once uvicorn runs, it takes this signal as the request to shut down in order."""
    os.kill(os.getpid(), signal.SIGTERM)


async def _serve(listener: socket.socket, with_ui: bool) -> None:
    import prefect
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if settings.api.url:
        announce(settings.api.url)
        return
    folder, database = home.own_folder(), None
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    # Two servers that move or migrate a database at once leave it broken.
    starting = locket.lock_file(str(folder / "starting.lock"))
    with ExitStack() as stack:
        # Prefect's usual file is the user's, and may belong to another version.
        if not prefect_internals.user_chose_database():
            with starting:
                database = stack.enter_context(home.claim_database(folder, prefect.__version__))
            # Prefect would load over a hundred migrations to find that none is due.
            migrate = not home.is_migrated(database)
            prefect_internals.use_database(database, migrate)
        app = prefect_internals.server_app(with_ui)
        server = uvicorn.Server(
            uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        )
        with starting:
            serving = asyncio.create_task(_run(server, listener, database))
            while not server.started and not serving.done():
                await asyncio.sleep(0.01)
        if server.started:
            if database:
                if migrate:
                    home.mark_migrated(database)
                _keep_tidy(database)
            announce(f"http://127.0.0.1:{listener.getsockname()[1]}/api")
        await serving


async def _run(server: uvicorn.Server, listener: socket.socket, database: Path | None) -> None:
    with suppress(SystemExit):  # how some versions of uvicorn report a failed start
        await server.serve([listener])
    if not server.started:
        remedy = (
            f"{database} may be damaged. Delete it: it holds only the UI's past runs."
            if database
            else "check that the database in Prefect's settings is reachable and of this version."
        )
        print(remedy, file=sys.stderr, flush=True)
        _stop()  # a connection's thread that the failed start has left would hold up an exit


def _keep_tidy(own: Path) -> None:
    """Delete what is too old, now and every hour. A large backlog goes on in the background."""
    tidied = threading.Event()

    def repeat() -> None:
        while True:
            delete_old_history(own)
            tidied.set()
            time.sleep(_TIDYING_INTERVAL_SECONDS)

    threading.Thread(target=repeat, daemon=True).start()
    tidied.wait(_HEAD_START_SECONDS)


def delete_old_history(own: Path) -> None:
    """What fails here is left to the next time: it is no reason to stop a run.

    Prefect's own vacuum does not run in the short-lived server of `gistmill run`, and passes over
    runs that were killed and files of other versions.
    """
    cutoff = datetime.now(UTC) - _KEPT
    for path in home.databases(own.parent):
        with suppress(sqlite3.Error, OSError):
            with home.connect(path) as database:
                prefect_internals.delete_rows_before(database, cutoff)
                empty = not prefect_internals.has_runs(database)
            if empty and path != own:
                home.remove_if_unused(path)
    for file in own.parent.glob("errors/*/*"):
        with suppress(OSError):
            if file.stat().st_mtime < cutoff.timestamp():
                file.unlink()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "ui")
