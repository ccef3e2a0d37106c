"""Prefect flows. `pipeline` is the main job, which a flow of your own can call."""

import os
from typing import TYPE_CHECKING

from gistmill.flows.servers.home import ensure_prefect_home

if TYPE_CHECKING:
    from gistmill.flows.entry import pipeline

__all__ = ["pipeline"]

# Prefect reads these when it is imported. By default it reports usage to its makers.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
ensure_prefect_home()


def __getattr__(name: str) -> object:
    """Import Prefect only for the flow: Dask workers import this package too."""
    if name != "pipeline":
        raise AttributeError(f"module 'gistmill.flows' has no attribute {name!r}")
    from gistmill.flows.entry import pipeline

    return pipeline
