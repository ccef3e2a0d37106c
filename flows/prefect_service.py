"""A Prefect server on loopback: `python -m gistmill.flows.prefect_service PORT api|ui`.

With `api` it only records runs. With `ui` it also serves the UI and starts scheduled runs. If
Prefect's own settings name a server, that one's address is announced and none is started.
"""

import asyncio
import gc
import os
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gistmill.flows.databases import claim_database, own_folder, user_chose_database
from gistmill.flows.retention import keep_tidy
from gistmill.flows.services import announce, when_parent_leaves

if TYPE_CHECKING:
    import uvicorn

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
    ready: list[object] = []
    when_parent_leaves(lambda: setattr(ready[0], "should_exit", True) if ready else os._exit(0))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        sys.exit(
            f"port {port} cannot be used ({os.strerror(error.errno or 0)}). Give another --port."
        )
    port = listener.getsockname()[1]
    home = os.environ.get("PREFECT_HOME", "~/.prefect")
    own = {
        "PREFECT_UI_API_URL": "/api",
        "PREFECT_UI_STATIC_DIRECTORY": os.path.expanduser(f"{home}/gistmill/ui"),  # noqa: PTH111
        # By default any web page in the user's browser could call the API.
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://127.0.0.1:{port}",
    }
    for name, value in (_DEFAULTS | own | ({} if with_ui else _RECORDING_ONLY)).items():
        os.environ.setdefault(name, value)
    asyncio.run(_serve(listener, with_ui, ready))
    os._exit(0)


async def _serve(listener: socket.socket, with_ui: bool, ready: list[object]) -> None:
    gc.disable()  # imports make many objects and little garbage
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if settings.api.url:
        announce(settings.api.url)
        return
    import locket
    import uvicorn

    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    own_folder().mkdir(mode=0o700, exist_ok=True)
    # Two servers that move or migrate a database at once leave it broken.
    starting = locket.lock_file(str(own_folder() / "starting.lock"))
    with ExitStack() as stack:
        with starting:
            database = None if user_chose_database() else _use_own_database(stack)
        from prefect.server.api.server import create_app

        app = create_app(ephemeral=not with_ui)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        with starting:
            serving = asyncio.create_task(_run(server, listener, database))
            while not server.started and not serving.done():
                await asyncio.sleep(0.01)
        gc.freeze()
        gc.enable()
        if server.started:
            if database:
                keep_tidy(database)
            ready.append(server)
            announce(f"http://127.0.0.1:{listener.getsockname()[1]}/api")
        await serving


def _use_own_database(stack: ExitStack) -> Path:
    """Prefect's usual file is the user's, and may belong to another version."""
    import prefect
    from prefect.settings import get_current_settings
    from pydantic import SecretStr

    database = stack.enter_context(claim_database(own_folder(), prefect.__version__))
    url = f"sqlite+aiosqlite:///{database}"
    # Prefect has read its settings by now. A settings context would not reach all its threads.
    get_current_settings().server.database.connection_url = SecretStr(url)
    os.environ["PREFECT_SERVER_DATABASE_CONNECTION_URL"] = url
    return database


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
        os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2] == "ui")
