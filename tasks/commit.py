"""Makes a run's results visible, all at once."""

from collections import Counter
from datetime import UTC, datetime

from gistmill.storage import manifest as manifests
from gistmill.storage.deliveries import undelivered
from gistmill.storage.manifest import Changes, Collection, Manifest, Models, Partition, Tally
from gistmill.storage.objects import DamagedObject, Model, Ref, is_intact
from gistmill.storage.plan import Plan
from gistmill.storage.schemas import BY_DOCUMENT
from gistmill.storage.store import Store
from gistmill.text.languages.names import language_name


class Draft(Model):
    """A snapshot that is computed and not yet committed."""

    documents: Collection
    examples: Collection
    models: Models
    topics: Ref
    descriptions: Ref
    changes: Changes
    tally: Tally
    notes: list[str]
    scarce: list[str]  # languages with too few examples


def total_tally(partitions: list[Partition]) -> Tally:
    totals: dict[str, Counter[object]] = {name: Counter() for name in Tally.model_fields}
    for partition in partitions:
        assert partition.published
        for name, counts in partition.published.tally:
            totals[name].update(counts)
    return Tally.model_validate({name: dict(own.most_common()) for name, own in totals.items()})


def commit(store: Store, plan: Plan, draft: Draft) -> Manifest | None:
    """Return the new snapshot, or None if another run has committed since the plan was made."""
    snapshot = plan.parent + 1
    # `gc` deletes old manifests, so that a free number need not be the next one.
    if max(manifests.snapshots(store), default=0) > snapshot:
        return None
    owed = undelivered(store, manifests.read_manifest(store, plan.parent)) if plan.parent else {}
    if plan.job.output and plan.base == plan.parent and draft.changes.added + draft.changes.updated:
        owed[snapshot] = plan.job.output
    content = plan.model_dump_json().encode()
    kept_plan = Ref(path=f"objects/plan/{plan.run}-{snapshot}.json", size=len(content))
    store.write(kept_plan.path, content)
    manifest = Manifest(
        snapshot=snapshot,
        base=plan.base,
        run=plan.run,
        created=datetime.now(UTC),
        plan=kept_plan,
        settings=plan.settings,
        basis=plan.basis,
        reruns=plan.reruns,
        tables=_tables(draft),
        documents=draft.documents,
        examples=draft.examples,
        models=draft.models,
        changes=draft.changes,
        tally=draft.tally,
        notes=draft.notes + [_too_few_examples(code) for code in draft.scarce],
        intermediates=[draft.descriptions],
        undelivered=owed,
    )
    if not is_intact(store, manifest.tables):
        raise DamagedObject(f"A result table in {store} was deleted or cut short during the run.")
    return manifest if manifests.commit(store, manifest) else None


def _tables(draft: Draft) -> dict[str, list[Ref]]:
    published = [own.published for own in draft.documents.partitions if own.published]
    labels = draft.models.labels
    return {
        **{name: [own.tables[name] for own in published] for name in BY_DOCUMENT},
        "topics": [draft.topics],
        "features": [labels.features] if labels else [],
        "metrics": [labels.metrics] if labels else [],
    }


def _too_few_examples(code: str) -> str:
    return f"{language_name(code)} has too few examples, so its labels are weak. Add some in it."
