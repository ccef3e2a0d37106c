"""The run with which `erase` starts: it computes again whatever a removed text has shaped."""

from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa

from gistmill.errors import InputError
from gistmill.runs.intake import is_gone
from gistmill.runs.ledger.holdings import HOLDINGS
from gistmill.runs.ledger.keys import flags
from gistmill.runs.listing import covering
from gistmill.runs.planning import make_plan
from gistmill.storage.ledger import read_files
from gistmill.storage.locations import input_url, is_local, shown
from gistmill.storage.manifest import FORMAT
from gistmill.storage.plan import Plan, RunOptions
from gistmill.storage.runs import new_run_id, remembered_job
from gistmill.storage.shards import read_shard
from gistmill.storage.snapshots import require_manifest
from gistmill.storage.store import Store

_HELD = pa.schema([HOLDINGS.field(name) for name in ("key", "url", "held", "address")])


def plan_erasure(store: Store, deleted: Sequence[str] = ()) -> Plan:
    """It drops the `deleted` files and folders. The examples are those that the job names now."""
    latest, remembered = require_manifest(store), remembered_job(store)
    job, urls = remembered if remembered.inputs else latest.job, list(map(input_url, deleted))
    is_example, is_deleted = covering(job.examples), covering(urls)
    documents = [url for url in urls if not (is_example(url) and is_gone(url))]
    # The remembered job forgets them too, or it would keep their names and fail.
    inputs, examples = (
        tuple(url for url in own if not (is_deleted(url) and is_gone(url)))
        for own in (job.inputs, job.examples)
    )
    job = job.model_copy(update={"inputs": inputs, "examples": examples})

    def plan(reads: bool) -> Plan:
        options = RunOptions(erase=True, reads=reads, deleted=documents)
        return make_plan(store, new_run_id(), job, options)

    if latest.format < FORMAT and not deleted:
        # Format 1 kept the cells of pruned files, and only the inputs tell which those are.
        with suppress(InputError):
            return plan(reads=True)
    return plan(reads=False)


def lingering_files(store: Store) -> list[str]:
    """Return a sentence for each file whose texts the store keeps although the file lacks them."""
    manifest, sentences = require_manifest(store), []
    for collection in (manifest.documents, manifest.examples):
        shrunk = set()
        for shard in collection.holdings:
            table = read_shard(store, shard, _HELD).drop_null()
            shrunk.update(table["url"].filter(~flags(table, "held")).to_pylist())
        for file in (own for own in read_files(store, collection) if own.documents):
            path = shown(file.url)
            if file.gone or (is_local(file.url) and is_gone(file.url)):
                sentences.append(f"{path} is gone, but its documents stay until you name it.")
            elif file.shrunk and file.unreadable:
                sentences.append(f"{path} keeps its last texts until you mend or delete it.")
            elif file.url in shrunk:
                sentences.append(f"{path} has lost rows, which stay until a run with --prune.")
    return sentences
