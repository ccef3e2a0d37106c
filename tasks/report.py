"""Writes the HTML report of the latest snapshot."""

from gistmill.report.page import render_report
from gistmill.results.snapshot import Snapshot
from gistmill.storage.manifest import read_manifest
from gistmill.storage.objects import Ref
from gistmill.storage.store import REPORT
from gistmill.tasks.step import Workspace, step


@step(version=1)
def report(work: Workspace, snapshot: int, plan: Ref) -> Ref:
    """`plan` tells this snapshot from one of the same number in a store that was started anew."""
    content = render_report(Snapshot(work.store, read_manifest(work.store, snapshot))).encode()
    work.store.write(REPORT, content)
    return Ref(path=REPORT, size=len(content))
