"""Writes the HTML report of the latest snapshot."""

from gistmill.results.snapshot import Snapshot
from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref, write_object
from gistmill.storage.snapshots import read_manifest
from gistmill.storage.store import REPORT
from gistmill.web.page import render_report


def report(work: Workspace, snapshot: int, run: str, topics: list[Ref]) -> Ref:
    """The last two tell this snapshot from an earlier one of its number, and place it in the UI."""
    content = render_report(Snapshot(work.store, read_manifest(work.store, snapshot))).encode()
    return write_object(work.store, REPORT, content)
