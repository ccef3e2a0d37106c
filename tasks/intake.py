"""Compares a listing with the files that a collection knows: what to read, and what to prune."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.storage.files import open_file
from gistmill.storage.job import Job
from gistmill.storage.manifest import Collection
from gistmill.storage.objects import digest, read_table
from gistmill.storage.plan import File, Intake
from gistmill.storage.store import Store
from gistmill.tasks.listing import Found, covers

_OF_ONE_TABLE = {"id_column", "text_column", "title_column", "label_column", "date_column", "sheet"}


def document_intake(
    store: Store,
    stored: Collection,
    listing: list[Found],
    job: Job,
    settings: InputSettings,
    prune: bool,
) -> Intake:
    def in_scope(url: str, source: str) -> bool:
        return prune and (source == job.source or any(covers(own, url) for own in job.inputs))

    intake = _compare(_known_files(store, stored), listing, settings, job.source, in_scope)
    if changed := {file.url for file in intake.files}:
        _check_tables(listing, changed.intersection(job.inputs), settings)
    return intake


def example_intake(
    store: Store, stored: Collection, listing: list[Found], settings: InputSettings
) -> Intake:
    """The examples are always those that the job names now."""
    known = _known_files(store, stored)
    for file in listing:
        if file.url in known:  # a file's path under the examples gives its label
            known[file.url]["name"] = file.name
    return _compare(known, listing, settings, None, lambda url, source: True)


def shared_columns(
    documents: list[Found], examples: list[Found], job: Job, settings: InputSettings
) -> tuple[InputSettings, InputSettings]:
    """Return how to read the inputs and the examples. Only one of them needs a named column."""
    if not examples:
        return settings, settings
    labelled = settings.model_copy(update={"label_column": settings.label_column or None})
    for_documents, lacking = _fitting(documents, set(job.inputs), settings)
    for_examples, also_lacking = _fitting(examples, set(job.examples), labelled)
    if lacking & also_lacking:
        misnamed = InputSettings(**settings.model_dump(exclude=lacking - also_lacking))
        _check_tables(documents, set(job.inputs), misnamed)
    return for_documents, for_examples


def _fitting(
    listing: list[Found], named: set[str], settings: InputSettings
) -> tuple[InputSettings, set[str]]:
    """Return the settings without the fewest named columns that the tables lack, and those."""
    given = sorted(_OF_ONE_TABLE & settings.model_dump(exclude_defaults=True).keys())
    for count in range(len(given) + 1):
        for lacking in map(set, combinations(given, count)):
            fewer = InputSettings(**settings.model_dump(exclude=lacking))
            with suppress(InputError):
                _check_tables(listing, named, fewer)
                return fewer, lacking
    _check_tables(listing, named, settings)
    return settings, set()


def _known_files(store: Store, stored: Collection) -> dict[str, dict[str, Any]]:
    rows = read_table(store, stored.files).to_pylist() if stored.files else []
    return {row["url"]: row for row in rows}


def _compare(
    known: dict[str, dict[str, Any]],
    listing: list[Found],
    settings: InputSettings,
    source: str | None,
    in_scope: Callable[[str, str], bool],
) -> Intake:
    """A known file keeps its name and source, whichever input leads to it."""
    reading = digest(settings)
    files = []
    for found in listing:
        before = known.get(found.url, {})
        name, own = before.get("name", found.name), before.get("source", found.url)
        own = source if source and registry.is_table(name) else own
        version = f"{found.version} {settings.sheet or ''}"
        stamp = digest(version, name, own, reading)
        if stamp != before.get("stamp"):
            marks = {"version": version, "stamp": stamp}
            files.append(File(url=found.url, name=name, source=own, size=found.size, **marks))
    listed, changed = {found.url for found in listing}, {file.url for file in files}
    pruned = [
        url
        for url, row in known.items()
        if (url in changed or url not in listed or row["shrunk"]) and in_scope(url, row["source"])
    ]
    gone = [url for url in pruned if url not in listed]
    return Intake(settings=settings, files=files, pruned=pruned, gone=gone)


def _check_tables(listing: Sequence[Found], named: set[str], settings: InputSettings) -> None:
    """Refuse a table that needs a setting. One that lies among readable files only fails."""
    for file in listing:
        if file.url in named:
            _check(file, settings)
    if listing and not named:
        for file in listing[1:]:
            with suppress(InputError):
                return _check(file, settings)
        _check(listing[0], settings)
    return None


def _check(file: Found, settings: InputSettings) -> None:
    if registry.is_table(file.name):
        with suppress(PermissionError), open_file(file.url) as opened:
            registry.check(opened, file.name, settings)
