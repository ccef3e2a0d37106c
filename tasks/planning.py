"""Turns a job and the store's latest snapshot into a plan. Every early error comes from here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from gistmill import __version__
from gistmill.configuration import load_settings, named_files
from gistmill.errors import InputError, StoreError
from gistmill.readers.registry import is_table
from gistmill.storage.job import Job
from gistmill.storage.locations import canonical, is_beneath, shown
from gistmill.storage.manifest import Collection, Manifest, latest_manifest, snapshots
from gistmill.storage.objects import digest, is_intact, read_bytes
from gistmill.storage.plan import Damage, Plan
from gistmill.storage.runs import remembered_job
from gistmill.storage.store import Store
from gistmill.tasks.intake import document_intake, example_intake, shared_columns
from gistmill.tasks.listing import Found, list_input
from gistmill.tasks.side_files import read_corrections, read_gold_phrases

_NO_EFFECT_ON_RESULTS = {"output": True, "run": {"workers", "scheduler", "retries"}}


def make_plan(
    store: Store,
    run: str,
    job: Job,
    *,
    refit: bool = False,
    prune: bool = False,
    reruns: dict[str, int] | None = None,
) -> Plan:
    """List the inputs and compare them with the latest snapshot. Nothing is written."""
    settings = load_settings(job.config, job.overrides)
    base = latest_manifest(store)
    damage = _damage(store, base) if base else None
    if base and damage and not is_intact(store, base.documents.ledger):
        return _mending(store, base, run, job, refit, prune)

    side_files = [job.corrections, job.gold_phrases, job.output]
    own_files = [*side_files, *named_files(job.config, job.overrides)]
    excluded = [store.url, *(canonical(file) for file in own_files if file)]
    # A folder that has brought documents may have been emptied since.
    inboxes = remembered_job(store).inputs if base and not prune else ()
    listing = _listing(job.inputs, [*excluded, *job.examples], prune, inboxes)
    labelled = [file for url in job.examples for file in _example_listing(url, excluded)]
    for_documents, for_examples = shared_columns(listing, labelled, job, settings.input)
    stored = base.documents if base else Collection()
    documents = document_intake(store, stored, listing, job, for_documents, prune)
    stored = base.examples if base and not (damage and damage.examples) else Collection()
    examples = example_intake(store, stored, labelled, for_examples)

    corrections = read_corrections(job.corrections, settings.input) if job.corrections else []
    gold_phrases = read_gold_phrases(job.gold_phrases) if job.gold_phrases else {}
    vectors = _listing([canonical(path)], []) if (path := settings.features.vectors) else []
    vectors_stamp = digest([file.version for file in vectors])
    reruns = (base.reruns if base else {}) | (reruns or {})
    shaping = settings.model_dump(exclude=_NO_EFFECT_ON_RESULTS)  # type: ignore[arg-type]
    basis = digest(__version__, shaping, corrections, gold_phrases, vectors_stamp)
    asked = [refit, damage, base is None or (base.basis, base.reruns) != (basis, reruns)]
    work = [*asked, documents.files, documents.pruned, examples.files, examples.pruned]
    return Plan(
        run=run,
        job=job,
        settings=settings,
        base=base.snapshot if base else 0,
        parent=base.snapshot if base else 0,
        documents=documents,
        examples=examples,
        corrections=corrections,
        gold_phrases=gold_phrases,
        vectors_stamp=vectors_stamp,
        damage=damage or Damage(),
        basis=basis,
        refit=refit,
        prune=prune,
        reruns=reruns,
        idle=not any(work),
    )


def plan_again(store: Store, plan: Plan) -> Plan:
    """Return a plan for the same request, from the snapshot that is now the latest."""
    return make_plan(
        store, plan.run, plan.job, refit=plan.refit, prune=plan.prune, reruns=plan.reruns
    )


def finished_plan(store: Store, manifest: Manifest) -> Plan | None:
    if not is_intact(store, manifest.plan):
        return None
    return Plan.model_validate_json(read_bytes(store, manifest.plan), extra="ignore")


def replay(store: Store, latest: Manifest, run: str) -> Plan | None:
    """Return the plan that made the latest snapshot, to execute again, if its base is kept."""
    plan = finished_plan(store, latest)
    if plan is None or latest.base not in (0, *snapshots(store)):
        return None
    return plan.model_copy(update={"run": run, "parent": latest.snapshot, "mends": False})


def _mending(store: Store, latest: Manifest, run: str, job: Job, refit: bool, prune: bool) -> Plan:
    if (plan := replay(store, latest, run)) is None:
        raise StoreError(f"The ledger of {store} is damaged. Restore it, or use a new --store.")
    request = {"job": job, "refit": refit or plan.refit, "prune": prune}
    return plan.model_copy(update={**request, "mends": True})


def _damage(store: Store, latest: Manifest) -> Damage | None:
    """Look for missing and truncated objects. A lost intermediate waits until it is needed."""
    topics = latest.tables["topics"]
    if is_intact(store, [latest.documents, latest.examples, latest.models, topics]):
        return None
    partitions = latest.documents.partitions

    def lacking(objects: Sequence[object]) -> list[int]:
        pairs = zip(partitions, objects, strict=True)
        return [partition.number for partition, own in pairs if not is_intact(store, own)]

    return Damage(
        contents=lacking([[own.documents, own.roll] for own in partitions]),
        results=lacking([own.published for own in partitions]),
        examples=not is_intact(store, latest.examples),
        models=not is_intact(store, latest.models),
    )


def _listing(
    inputs: Sequence[str], excluded: list[str], prune: bool = False, inboxes: Sequence[str] = ()
) -> list[Found]:
    found: dict[str, Found] = {}
    for url in inputs:
        files = list_input(url, [other for other in excluded if not is_beneath(url, other)])
        if not files and url not in inboxes:
            raise InputError(
                f"{shown(url)} leads to no file. Give a file, or a folder with documents."
            )
        for file in files:
            if prune and not file.listed:
                raise InputError(f"{shown(file.url)} cannot be listed. Run without --prune.")
            found.setdefault(file.url, file)
    return list(found.values())


def _example_listing(url: str, excluded: list[str]) -> list[Found]:
    """A folder of documents with no sub-folder is itself one label's folder."""
    files = _listing([url], excluded)
    if any("/" in file.name or file.url == url or is_table(file.name) for file in files):
        return files
    return [
        replace(file, name=f"{PurePosixPath(shown(file.url)).parent.name}/{file.name}")
        for file in files
    ]
