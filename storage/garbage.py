"""Removes what no kept snapshot and no unfinished run can use."""

import errno
import re
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar
from uuid import uuid4

from gistmill.errors import StoreError
from gistmill.storage.deliveries import marker_name, snapshot_of, undelivered
from gistmill.storage.leases import GC, lease, lease_name, live_holders
from gistmill.storage.objects import SUSPECTS
from gistmill.storage.plan import plan_name, read_plan, unfinished_runs
from gistmill.storage.runs import remembered_run, run_name
from gistmill.storage.searches import SEARCHES, remove_names
from gistmill.storage.snapshots import manifest_name, read_manifest, require_manifest, snapshots
from gistmill.storage.store import Store

Result = TypeVar("Result")

_HOUR = 3600
_HISTORY_SECONDS = 30 * 24 * _HOUR  # for which a run is on record, and may be retried
_FEWEST_RUNS, _MOST_RUNS = 10, 100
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
    return _alone(store, None, lambda: _sweep(store, keep, 0, dry_run))


def tidy(store: Store, run: str, hours: float) -> Sweep:
    """Clean up after a run. A snapshot that was the latest within `hours` may have a reader.

    The one before the latest stays too, to go back to if the latest manifest is damaged.
    """
    return _alone(store, run, lambda: _sweep(store, 2, hours * _HOUR, False))


def remove_history(store: Store, announce_wait: Callable[[str], object]) -> Sweep:
    """Leave the latest snapshot and the remembered job, and nothing of earlier states or runs.

    It waits for a moment at which no run is going on.
    """

    def remove() -> Sweep:
        if owed := undelivered(store, require_manifest(store)):
            raise StoreError(
                f"Snapshot {snapshot_of(min(owed))} has not been delivered. Run `gistmill run`."
            )
        store.delete(map(plan_name, unfinished_runs(store)))
        _forget_runs(store, store.names("runs"))
        remove_names(store)
        store.delete(_drafts(store))
        return _sweep(store, 1, 0, False)

    for run in live_holders(store):
        announce_wait(run)
    while True:
        with suppress(StoreInUse):
            return _alone(store, None, remove)
        time.sleep(0.5)


def _alone(store: Store, own_run: str | None, work: Callable[[], Result]) -> Result:
    name = f"{GC}-{uuid4().hex[:8]}"

    def checked() -> Result:
        if others := [holder for holder in live_holders(store) if holder not in (name, own_run)]:
            raise StoreInUse(f"Run {others[0]} is using {store}. Try again when it has ended.")
        return work()

    require_manifest(store)
    try:
        with lease(store, name):
            return checked()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
    return checked()  # where no lease can be written, no run can start either


def _sweep(store: Store, keep: int, grace: float, dry_run: bool) -> Sweep:
    now, latest, files = time.time(), require_manifest(store), store.files("snapshots")
    numbers = snapshots(store)
    written = {number: files[manifest_name(number)].modified for number in numbers}
    recent = [old for old, new in pairwise(numbers) if grace and now - written[new] < grace]
    owed = map(snapshot_of, undelivered(store, latest))
    kept = sorted({*numbers[-keep:], *recent, *owed}.intersection(numbers))

    # Paths are looked for in the text, which is quick and the same for every format.
    manifests = store.each(lambda number: store.read(manifest_name(number)).decode(), kept)
    found = {pair for manifest in manifests for pair in _OBJECT.findall(manifest)}
    used = {name for path, key in found for name in (path, f"{key}.json")}
    plans = store.files("plans")
    started = {run: plans[plan_name(run)].modified for run in unfinished_runs(store)}
    waiting = {run: at for run, at in started.items() if now - at < _HISTORY_SECONDS}
    reusing = (at for run, at in waiting.items() if _builds_on(store, run, latest.snapshot))
    since = min(reusing, default=float("inf"))
    unused = {
        name: file.size
        for name, file in store.files("objects").items()
        if name not in used
        and file.modified < (written[latest.snapshot] if "/report/" in name else since)
    }
    if not dry_run:
        # Manifests go first, so that none ever names a missing object.
        store.delete(manifest_name(number) for number in numbers if number not in kept)
        store.delete(unused)
        store.delete(plan_name(run) for run in started if run not in waiting)
        _forget_runs(store, _old_runs(store, now, waiting))
        _remove_leftovers(store, now, kept[-2:])
    return Sweep(len(unused), sum(unused.values()), kept)


def _builds_on(store: Store, run: str, snapshot: int) -> bool:
    try:
        return read_plan(store, run).base == snapshot
    except ValueError:  # a damaged plan cannot be retried
        return False


def _old_runs(store: Store, now: float, waiting: Collection[str]) -> list[str]:
    files, runs = store.files("runs"), store.names("runs")
    old = [run for run in runs if now - files[run_name(run)].modified > _HISTORY_SECONDS]
    return [*{*runs[:-_MOST_RUNS], *old}.difference(runs[-_FEWEST_RUNS:], waiting)]


def _forget_runs(store: Store, runs: list[str]) -> None:
    remembered = remembered_run(store) if runs else None
    store.delete(run_name(run) for run in runs if not remembered or run != remembered.id)


def _remove_leftovers(store: Store, now: float, last: list[int]) -> None:
    owed = {name for number in last for name in read_manifest(store, number).undelivered}
    store.delete(marker_name(name) for name in store.names("deliveries") if name not in owed)
    store.delete(map(lease_name, set(store.names("leases")) - set(live_holders(store))))
    store.delete(name for name, at in _drafts(store).items() if now - at > _DRAFT_SECONDS)
    suspects = store.files(SUSPECTS).items()
    store.delete(name for name, file in suspects if now - file.modified > _HISTORY_SECONDS)


def _drafts(store: Store) -> dict[str, float]:
    """Return what killed writers have left, and when."""
    folders = ("", "deliveries", "plans", "runs", SEARCHES, "snapshots")
    files = (pair for folder in folders for pair in store.files(folder, 1).items())
    return {name: file.modified for name, file in files if _DRAFT.search(name)}
