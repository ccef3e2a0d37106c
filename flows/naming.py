"""What a store's deployment, runs and files are called in Prefect."""

import re
from pathlib import Path, PurePosixPath

from prefect.context import FlowRunContext

from gistmill.flows.databases import own_folder
from gistmill.storage.objects import digest
from gistmill.storage.store import Store

# Prefect refuses some signs in a name, and sends it in an HTTP header.
_UNFIT = re.compile(r"[/%&<>\x00-\x1f\x7f]")
_LONGEST_NAME = 60  # Prefect tries the name as a file's, which has at most 255 bytes


def deployment_name(store: Store) -> str:
    name = _UNFIT.sub("-", PurePosixPath(store.url).name)
    return f"{name[:_LONGEST_NAME]}-{digest(store.url)[:6]}"


def store_tag(store: Store) -> str:
    return f"store-{digest(store.url)[:16]}"


def tag_flow_run(store: Store) -> None:
    """Tag the current flow run alone: each task with a tag would ask the server for a slot."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    run, tag = context.flow_run, store_tag(store)
    if tag not in run.tags:
        context.client.update_flow_run(run.id, tags=[*run.tags, tag])


def errors_folder(store: Store) -> Path:
    """Prefect pickles every exception to a file, even where it is told to keep no result."""
    return own_folder() / "errors" / store_tag(store)


def serving_lock(store: Store) -> Path:
    """Return the lock that each `serve` of this store holds."""
    return own_folder() / f"{store_tag(store)}.lock"
