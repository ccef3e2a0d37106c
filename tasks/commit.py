"""Makes a run's results visible, all at once."""

from datetime import UTC, datetime

from gistmill.storage import snapshots
from gistmill.storage.manifest import Contents, Manifest
from gistmill.storage.objects import DamagedObject, damaged_paths, refs_in
from gistmill.storage.plan import Plan
from gistmill.storage.snapshots import undelivered
from gistmill.storage.store import Store


def commit(store: Store, plan: Plan, base: Manifest | None, contents: Contents) -> Manifest | None:
    """Return the new snapshot, or None if another run has committed since the plan was made."""
    manifest = Manifest(
        **dict(contents),
        **plan.model_dump(include={"run", "code", "fingerprint", "reruns"}),
        snapshot=plan.base + 1,
        created=datetime.now(UTC),
        job=plan.job,
        settings=plan.settings,
        undelivered=undelivered(store, base) if base else {},
    )
    if plan.job.output and contents.changes.added + contents.changes.updated:
        manifest.undelivered[manifest.delivery] = plan.job.output
    checked = set(refs_in(base))  # when the plan was made
    if lost := damaged_paths(store, [ref for ref in refs_in(contents) if ref not in checked]):
        raise DamagedObject(f"{store}/{lost[0]} was deleted or damaged during the run.")
    return manifest if snapshots.commit(store, manifest) else None
