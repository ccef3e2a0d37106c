"""The run with which `erase` starts: it computes again whatever a removed text has shaped."""

from gistmill.storage.ledger import file_tables
from gistmill.storage.locations import is_local
from gistmill.storage.plan import Plan
from gistmill.storage.runs import new_run_id, remembered_job
from gistmill.storage.snapshots import require_manifest
from gistmill.storage.store import Store
from gistmill.tasks.listing import inode_of
from gistmill.tasks.planning import Orders, make_plan


def plan_erasure(store: Store) -> Plan:
    """It reads no new input, but the examples are those that the job names now."""
    latest, job = require_manifest(store), remembered_job(store)
    orders = Orders(erase=True, reads=False)
    return make_plan(store, new_run_id(), job if job.inputs else latest.job, orders)


def unpruned_files(store: Store) -> int:
    """Count the files that are gone or have lost rows, and whose documents are still kept."""
    count = 0
    for table in file_tables(store, require_manifest(store).documents):
        rows = table.select(["url", "gone", "shrunk"]).to_pylist()
        count += sum(
            own["gone"] or own["shrunk"] or (is_local(own["url"]) and not inode_of(own["url"]))
            for own in rows
        )
    return count
