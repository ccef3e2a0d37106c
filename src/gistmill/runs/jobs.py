"""Joins what a command asks for with the job that the store remembers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gistmill.configuration import dotted
from gistmill.errors import InputError, SettingsError, StoreError
from gistmill.readers.formats import OUTPUT_SUFFIXES
from gistmill.runs.planning import make_plan
from gistmill.storage.locations import canonical, input_url, is_local, shown
from gistmill.storage.plan import Plan, RunOptions
from gistmill.storage.runs import Job, new_run_id, remembered_job
from gistmill.storage.snapshots import latest_manifest
from gistmill.storage.store import MARKER, Store

_CONFIG = "gistmill.toml"
_EXCLUSIVE = [{"run.workers", "run.scheduler"}, {"filter.precision", "filter.recall"}]
_OWN_FOLDERS = ("leases", "objects", "plans", "runs", "snapshots")  # in which `gc` deletes


@dataclass(frozen=True)
class Request:
    """A run's arguments. What is left out is taken from the store's last job."""

    inputs: Sequence[str] | None = None
    source: str | None = None
    examples: Sequence[str] | None = None
    corrections: str | None = None
    gold_phrases: str | None = None
    output: str | None = None
    config: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    refit: bool = False
    prune: bool = False
    forget: bool = False
    waits: bool = False  # it is on a schedule, so an input folder may be empty


def plan_request(store: Store, request: Request) -> Plan:
    """Return the plan for a request, or raise what the user has to mend."""
    _check_store(store)
    last = remembered_job(store)
    if request.forget:
        last = Job(inputs=last.inputs, source=last.source)

    def plan(remembered: Job) -> Plan:
        job = join(remembered, request)
        _check_job(store, job)
        options = RunOptions(refit=request.refit, prune=request.prune)
        return make_plan(store, new_run_id(), job, options, request.waits)

    try:
        return plan(last)
    except InputError:
        # The columns that were named for one table need not suit the next.
        kept = {key: value for key, value in last.overrides.items() if not key.startswith("input.")}
        if not request.inputs or kept == last.overrides:
            raise
        return plan(last.model_copy(update={"overrides": kept}))


def join(last: Job, request: Request) -> Job:
    """Return the last job, with what the request names in place of its own."""
    inputs = tuple(map(input_url, request.inputs or ())) or last.inputs
    are_same = [*map(canonical, inputs)] == [*map(canonical, last.inputs)]
    given = dotted(request.settings)
    replaced = {key for group in _EXCLUSIVE if group & given.keys() for key in group}
    kept = {key: value for key, value in last.overrides.items() if key not in replaced}
    return Job(
        inputs=inputs,
        source=request.source or (last.source if are_same else None),
        examples=tuple(map(input_url, filter(None, request.examples)))
        if request.examples
        else last.examples,
        corrections=_location(request.corrections, last.corrections),
        gold_phrases=_location(request.gold_phrases, last.gold_phrases),
        output=_location(request.output, last.output),
        config=_config(request.config, last.config),
        overrides=kept | given,
    )


def _location(given: str | None, remembered: str | None) -> str | None:
    """An empty string withdraws what was remembered."""
    if given is None:
        return remembered
    return canonical(given) if given else None


def _config(given: str | None, remembered: str | None) -> str | None:
    """A file that the user named stays in force. `gistmill.toml` counts while it exists."""
    if given:
        return shown(canonical(given))
    if remembered and Path(remembered).name != _CONFIG:
        return remembered
    usual = (Path(path).resolve() for path in (remembered, _CONFIG) if path)
    return next((str(path) for path in usual if path.is_file()), None)


def _check_job(store: Store, job: Job) -> None:
    if not job.inputs:
        raise InputError(f"{store} remembers no job. Name a file or folder: gistmill run INPUT.")
    inputs = set(map(canonical, job.inputs))
    if store.url in inputs:
        raise InputError(f"{store} is both an input and the store. Give another --store.")
    if job.output in inputs:
        raise SettingsError("--output is also an input. Deliver to another folder.")
    if job.output and Path(job.output).suffix.lower() in OUTPUT_SUFFIXES:
        raise SettingsError(
            "--output names a folder, which gets a file for each run. For one file, "
            f"use: gistmill export annotated --output {Path(job.output).name}."
        )


def _check_store(store: Store) -> None:
    if is_local(store.url) and Path(str(store)).is_file():
        raise StoreError(f"{store} is a file. Give --store a folder or an s3:// URL.")
    if latest_manifest(store) or store.size(MARKER) is not None:
        return
    if taken := [name for name in _OWN_FOLDERS if store.fs.exists(store.path(name))]:
        raise StoreError(f"{store} is no store, yet it holds {taken[0]}/. Give a new --store.")
