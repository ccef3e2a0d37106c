"""Removes what no kept snapshot and no unfinished run can use."""

import errno
import re
import shutil
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from uuid import uuid4

from gistmill.errors import StoreError
from gistmill.storage.leases import GC, lease, lease_name, live_holders
from gistmill.storage.locations import is_local
from gistmill.storage.objects import SUSPECTS
from gistmill.storage.plan import plan_name, read_plan, unfinished_runs
from gistmill.storage.runs import remembered_run, run_name
from gistmill.storage.searches import SEARCHES, remove_names
from gistmill.storage.snapshots import (
    delivery_name,
    latest_manifest,
    manifest_name,
    read_manifest,
    require_manifest,
    snapshot_of,
    snapshots,
    undelivered,
)
from gistmill.storage.store import MARKER, Store

_HOUR = 3600
_HISTORY_SECONDS = 30 * 24 * _HOUR  # for which a run is on record, and may be retried
_FEWEST_RUNS, _MOST_RUNS = 10, 100
_REUSED_RUNS = 3  # a job that keeps failing keeps the work of only its last runs
_DRAFT_SECONDS = 60  # a younger one may be a reader's, which holds no lease
# An object is named KEY-N.parquet, and its step's receipt KEY.json.
_OBJECT = re.compile(r'"((objects/[^"]+)-[^"-]+)"')
_DRAFT = re.compile(r"(^|/)\.([0-9a-f]{32}\.(draft|probe)|draft-[^/]*)$")


class StoreInUse(StoreError):
    """A run is going on."""


@dataclass(frozen=True)
class Sweep:
    objects: int
    size: int
    snapshots: list[int]  # that are kept


def collect_garbage(store: Store, keep: int, dry_run: bool = False) -> Sweep:
    """Keep the last `keep` snapshots, any that awaits delivery, and what a retry would reuse."""
    return _exclusively(store, None, lambda: _sweep(store, keep, 0, dry_run))


def tidy(store: Store, run: str, hours: float) -> Sweep:
    """Clean up after a run. A snapshot that was the latest within `hours` may have a reader.

    The one before the latest stays too, to go back to if the latest manifest is damaged.
    """
    return _exclusively(store, run, lambda: _sweep(store, 2, hours * _HOUR, False))


def remove_history(store: Store, announce_wait: Callable[[str], object]) -> Sweep:
    """Leave the latest snapshot and the remembered job, and nothing of earlier states or runs.

    It waits for a moment at which no run is going on.
    """

    def remove() -> Sweep:
        if (latest := latest_manifest(store)) and (owed := undelivered(store, latest)):
            raise StoreError(
                f"Snapshot {snapshot_of(min(owed))} has not been delivered. Run `gistmill run`."
            )
        store.delete(map(plan_name, unfinished_runs(store)))
        _forget_runs(store, store.names("runs"))
        remove_names(store)
        store.delete(_drafts(store))
        # A receipt can quote an earlier state. Those of the stems name only their one object.
        receipts = (name for name in store.files("objects") if name.endswith(".json"))
        store.delete(name for name in receipts if not name.startswith("objects/stem/"))
        return _sweep(store, 1, 0, False)

    for run in live_holders(store):
        announce_wait(run)
    while True:
        with suppress(StoreInUse):
            return _exclusively(store, None, remove)
        time.sleep(0.5)


def require_store(store: Store) -> None:
    """A store whose first run failed has no snapshot, but may have much to remove."""
    if store.size(MARKER) is None:
        require_manifest(store)


def _exclusively[Result](store: Store, own_run: str | None, work: Callable[[], Result]) -> Result:
    name = f"{GC}-{uuid4().hex[:8]}"

    def checked() -> Result:
        if others := [holder for holder in live_holders(store) if holder not in (name, own_run)]:
            raise StoreInUse(f"Run {others[0]} is using {store}. Try again when it has ended.")
        return work()

    require_store(store)
    try:
        with lease(store, name):
            return checked()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
    return checked()  # where no lease can be written, no run can start either


def _sweep(store: Store, keep: int, grace: float, dry_run: bool) -> Sweep:
    now, latest, files = time.time(), latest_manifest(store), store.files("snapshots")
    numbers = snapshots(store)
    written = {number: files[manifest_name(number)].modified for number in numbers}
    recent = [old for old, new in pairwise(numbers) if grace and now - written[new] < grace]
    owed = map(snapshot_of, undelivered(store, latest) if latest else ())
    kept = sorted({*numbers[-keep:], *recent, *owed}.intersection(numbers))
    plans = store.files("plans")
    started = {run: plans[plan_name(run)].modified for run in unfinished_runs(store)}
    waiting = {run: at for run, at in started.items() if now - at < _HISTORY_SECONDS}

    used, last = _used(store, kept), max(numbers, default=0)
    unused = {
        name: file
        for name, file in store.files("objects").items()
        if name not in used and not ("/report/" in name and file.modified >= written.get(last, now))
    }
    reusing = sorted(at for run, at in waiting.items() if _builds_on(store, run, last))
    since = min(reusing[-_REUSED_RUNS:], default=float("inf"))
    reusable = sum(file.size for file in unused.values() if file.modified >= since)
    # A retry can compute them again, but can do nothing on a full disk.
    if not is_local(store.url) or shutil.disk_usage(str(store)).free >= reusable:
        unused = {name: file for name, file in unused.items() if file.modified < since}
    if not dry_run:
        # Manifests go first, so that none ever names a missing object.
        store.delete(manifest_name(number) for number in numbers if number not in kept)
        store.delete(unused)
        store.delete(plan_name(run) for run in started if run not in waiting)
        _forget_runs(store, _old_runs(store, now, waiting))
        _remove_leftovers(store, now, kept[-2:])
    return Sweep(len(unused), sum(file.size for file in unused.values()), kept)


def _used(store: Store, kept: list[int]) -> set[str]:
    """Paths are looked for in the manifests' text, which is quick and the same for every format."""
    manifests = store.each(lambda number: store.read(manifest_name(number)), kept)
    found = {pair for own in manifests for pair in _OBJECT.findall(own.decode(errors="replace"))}
    return {name for path, key in found for name in (path, f"{key}.json")}


def _builds_on(store: Store, run: str, snapshot: int) -> bool:
    try:
        return read_plan(store, run).base == snapshot
    except StoreError:  # a damaged plan cannot be retried
        return False


def _old_runs(store: Store, now: float, waiting: Collection[str]) -> list[str]:
    files, runs = store.files("runs"), store.names("runs")
    old = [run for run in runs if now - files[run_name(run)].modified > _HISTORY_SECONDS]
    return [*{*runs[:-_MOST_RUNS], *old}.difference(runs[-_FEWEST_RUNS:], waiting)]


def _forget_runs(store: Store, runs: list[str]) -> None:
    remembered = remembered_run(store) if runs else None
    store.delete(run_name(run) for run in runs if not remembered or run != remembered.id)


def _remove_leftovers(store: Store, now: float, last: list[int]) -> None:
    owed: set[str] = set()
    for number in last:
        with suppress(StoreError):  # a damaged manifest is never gone back to
            owed.update(read_manifest(store, number).undelivered)
    store.delete(delivery_name(name) for name in store.names("deliveries") if name not in owed)
    store.delete(map(lease_name, set(store.names("leases")) - set(live_holders(store))))
    store.delete(name for name, at in _drafts(store).items() if now - at > _DRAFT_SECONDS)
    suspects = store.files(SUSPECTS).items()
    store.delete(name for name, file in suspects if now - file.modified > _HISTORY_SECONDS)


def _drafts(store: Store) -> dict[str, float]:
    """Return what killed writers have left, and when."""
    folders = ("", "deliveries", "plans", "runs", SEARCHES, "snapshots")
    files = (pair for folder in folders for pair in store.files(folder, 1).items())
    return {name: file.modified for name, file in files if _DRAFT.search(name)}
