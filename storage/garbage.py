"""Removes what no kept snapshot and no unfinished run can use."""

from dataclasses import dataclass
from itertools import islice

from gistmill.errors import StoreError
from gistmill.storage.deliveries import delivery_name, undelivered
from gistmill.storage.leases import GC, lease, lease_name, live_holders
from gistmill.storage.manifest import manifest_name, read_manifest, require_manifest, snapshots
from gistmill.storage.objects import refs_in
from gistmill.storage.plan import plan_name, read_plan, unfinished_runs
from gistmill.storage.runs import recent_runs, run_name
from gistmill.storage.store import Store

_KEPT_RUNS = 100


@dataclass(frozen=True)
class Sweep:
    objects: int
    size: int
    snapshots: list[int]  # that are kept


def collect_garbage(store: Store, keep: int, dry_run: bool = False) -> Sweep:
    """Keep the last `keep` snapshots, any that awaits delivery, and what a retry would reuse."""
    require_manifest(store)
    with lease(store, GC):
        if running := [holder for holder in live_holders(store) if holder != GC]:
            raise StoreError(f"Run {running[0]} is using {store}. Try again when it has ended.")
        latest = require_manifest(store)
        plans = [read_plan(store, run) for run in unfinished_runs(store)]
        waiting = [plan for plan in plans if plan.parent == latest.snapshot]
        numbers = snapshots(store)
        kept = {*numbers[-keep:], *undelivered(store, latest), *(plan.base for plan in waiting)}
        kept &= set(numbers)
        manifests = [read_manifest(store, number) for number in kept]
        used = {ref.path for ref in refs_in(manifests, intermediates=True)}
        # An object is named KEY-N.parquet, and its step's receipt KEY.json.
        used |= {f"{path.rpartition('-')[0]}.json" for path in used}
        unused = {name: size for name, size in _objects(store).items() if name not in used}
        if waiting:
            since = min(store.fs.modified(store.path(plan_name(plan.run))) for plan in waiting)
            unused = {
                name: size
                for name, size in unused.items()
                if store.fs.modified(store.path(name)) < since
            }
        if not dry_run:
            # Manifests go first, so that none ever names a missing object.
            store.delete(manifest_name(number) for number in numbers if number not in kept)
            store.delete(unused)
            _forget_old_runs(store, {plan.run for plan in plans})
            store.delete(
                delivery_name(int(name))
                for name in store.names("deliveries")
                if int(name) not in latest.undelivered
            )
    return Sweep(len(unused), sum(unused.values()), sorted(kept))


def _objects(store: Store) -> dict[str, int]:
    found = store.fs.find(store.path("objects"), detail=True)
    return {path.removeprefix(store.path("")): info["size"] for path, info in found.items()}


def _forget_old_runs(store: Store, unfinished: set[str]) -> None:
    accepted = (run.id for run in recent_runs(store) if run.state != "refused")
    oldest = min(islice(accepted, _KEPT_RUNS), default="")
    old = (run for run in store.names("runs") if run < oldest and run not in unfinished)
    store.delete(map(run_name, old))
    dead = set(store.names("leases")) - set(live_holders(store))
    store.delete(map(lease_name, dead))
