"""Turns a job and the store's latest snapshot into a plan. Every early error comes from here."""

from dataclasses import replace
from pathlib import PurePosixPath

from gistmill.configuration import load_settings, named_files
from gistmill.errors import StoreError
from gistmill.fingerprint import code_version
from gistmill.readers.registry import is_table
from gistmill.results.gold import read_corrections, read_gold_phrases
from gistmill.runs.checking import shared_columns
from gistmill.runs.intake import KnownFiles, deletion_intake, document_intake, example_intake
from gistmill.runs.listing import Found, list_inputs
from gistmill.storage.ledger import read_files
from gistmill.storage.locations import canonical, shown
from gistmill.storage.manifest import Collection
from gistmill.storage.objects import damaged_paths, digest, refs_in
from gistmill.storage.plan import Plan, RunOptions
from gistmill.storage.runs import Job, remembered_job
from gistmill.storage.snapshots import latest_manifest
from gistmill.storage.store import Store

_NO_EFFECT_ON_RESULTS = {"output": True, "run": {"workers", "scheduler", "retries", "keep_hours"}}


def make_plan(store: Store, run: str, job: Job, options: RunOptions, waits: bool = False) -> Plan:
    """List the inputs and compare them with the latest snapshot. Nothing is written.

    If the run `waits` for files, an input folder may be empty.
    """
    settings = load_settings(job.config, job.overrides)
    base = latest_manifest(store)
    damaged = damaged_paths(store, base) if base else []
    reruns = (base.reruns if base else {}) | options.reruns
    readings = sorted(item for item in reruns.items() if item[0].startswith("ingest"))
    documents, examples = (
        _known(store, own, damaged, readings)
        for own in ((base.documents, base.examples) if base else [Collection()] * 2)
    )

    side_files = [job.corrections, job.gold_phrases, job.output]
    own_files = [*side_files, *named_files(job.config, job.overrides)]
    excluded = [store.url, *(canonical(file) for file in own_files if file)]
    reads = options.reads or (documents.outdated and not options.deleted)
    # A folder that has been an input before may have been emptied since.
    may_be_empty = job.inputs if waits else remembered_job(store).inputs
    listing = list_inputs(job.inputs, [*excluded, *job.examples], may_be_empty) if reads else []
    labelled = [file for url in job.examples for file in _example_listing(url, excluded)]
    for_documents, for_examples = shared_columns(listing, labelled, job, settings.input)
    intake = deletion_intake(documents, options.deleted, for_documents)
    if reads:
        intake = document_intake(documents, listing, job, for_documents, options.prune)
    of_examples = example_intake(examples, labelled, job, for_examples)

    corrections = read_corrections(job.corrections, settings.input) if job.corrections else []
    gold_phrases = read_gold_phrases(job.gold_phrases) if job.gold_phrases else {}
    vectors = list_inputs([canonical(path)], []) if (path := settings.features.vectors) else []
    vectors_stamp = digest([file.version for file in vectors])
    shaping = settings.model_dump(exclude=_NO_EFFECT_ON_RESULTS)  # type: ignore[arg-type]
    fingerprint = digest(code_version(), shaping, corrections, gold_phrases, vectors_stamp)
    is_asked = options.refit or options.erase or options.redone
    is_stale = base and (is_asked or damaged or base.fingerprint != fingerprint)
    return Plan(
        **options.model_dump(include=RunOptions.model_fields.keys() - {"reruns"}),
        run=run,
        job=job,
        settings=settings,
        code=code_version(),
        base=base.snapshot if base else 0,
        documents=intake,
        examples=of_examples,
        corrections=corrections,
        gold_phrases=gold_phrases,
        vectors_stamp=vectors_stamp,
        damaged=damaged,
        fingerprint=fingerprint,
        reruns=reruns,
        idle=not (intake.urgent or is_stale or (base and of_examples.urgent)),
    )


def plan_again(store: Store, plan: Plan) -> Plan:
    """Return a plan for the same request, from the snapshot that is now the latest."""
    again = make_plan(store, plan.run, plan.job, plan, waits=True)
    return again.model_copy(update={"retries": plan.retries})


def _known(store: Store, stored: Collection, damaged: list[str], salt: object) -> KnownFiles:
    """A damaged part of the ledger is made again from the other tables, and by reading anew."""
    needed = refs_in([stored.format_1, [own.documents for own in stored.partitions]])
    if stored.format_1 and (lost := [ref.path for ref in needed if ref.path in damaged]):
        raise StoreError(
            f"{store}/{lost[0]} is damaged, so the store cannot be migrated. Restore it, or "
            "delete it and let a run of gistmill 0.1.0 make it again."
        )
    broken = {ref.path for ref in refs_in([stored.files, stored.holdings])}.intersection(damaged)
    whole = [own for own in stored.files if not any(ref.path in broken for ref in refs_in(own))]
    files = read_files(store, stored.model_copy(update={"files": whole}))
    return KnownFiles({own.url: own for own in files}, salt, bool(broken))


def _example_listing(url: str, excluded: list[str]) -> list[Found]:
    """A folder of documents with no sub-folder is itself one label's folder."""
    files = list_inputs([url], excluded)
    if any("/" in file.name or file.url == url or is_table(file.name) for file in files):
        return files
    return [
        replace(file, name=f"{PurePosixPath(shown(file.url)).parent.name}/{file.name}")
        for file in files
    ]
