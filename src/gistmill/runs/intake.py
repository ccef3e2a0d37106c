"""Compares a listing with the files that a collection knows: what to read, and what has gone.

The answer is an `Intake`, the part of a plan that says how one collection changes.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from gistmill.errors import InputError
from gistmill.fingerprint import reading_version
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.runs.checking import check_tables
from gistmill.runs.ledger.files import KnownFile
from gistmill.runs.ledger.moves import parents
from gistmill.runs.listing import Found, covering
from gistmill.storage.locations import (
    file_system,
    is_beneath,
    is_local,
    may_be_read,
    open_file,
    shown,
)
from gistmill.storage.objects import digest
from gistmill.storage.plan import File, Intake, LastVersion
from gistmill.storage.runs import Job


@dataclass(frozen=True)
class KnownFiles:
    """A collection's files, by URL."""

    files: dict[str, KnownFile]
    salt: object  # changes when every file is to be read again
    outdated: bool = False  # every file is to be read again now


def document_intake(
    known: KnownFiles, listing: list[Found], job: Job, settings: InputSettings, prune: bool
) -> Intake:
    """A known file keeps its name and source, whichever input leads to it."""
    present = [found for found in listing if not found.is_broken_link]
    files = _changed(known, present, settings, job.source, keeps_names=True)
    if files:
        check_tables(present, {file.url for file in files}.intersection(job.inputs), settings)

    inputs_of = covering(job.inputs)
    listed = {found.url for found in present}
    unlisted = [file for url, file in known.files.items() if url not in listed]
    dropped, shrunk = [], False
    if prune:
        in_source = {own.url for own in unlisted if job.source and own.table == job.source}
        dropped = [own for own in unlisted if own.url in in_source or inputs_of(own.url)]
        _require_sound(job, listing, dropped, known)
        staying = (own for url, own in known.files.items() if url in listed)
        shrunk = any(own.shrunk and not own.unreadable for own in staying)
    missing = [file for file in unlisted if not file.gone]
    was_failing = (own.failing and inputs_of(own.url) for own in missing)
    urgent = bool(files or dropped or shrunk or any(was_failing))
    gone = _find_gone(missing, files, job.inputs) if urgent else {}
    return Intake(
        settings=settings,
        files=files,
        pruned=list(job.inputs) if prune else [],
        dropped=[file.url for file in dropped],
        listed=len(present),
        urgent=urgent,
        **gone,
    )


def deletion_intake(known: KnownFiles, deleted: Sequence[str], settings: InputSettings) -> Intake:
    """Read nothing, and drop the documents of these files and folders."""
    paths_of = covering(deleted)
    dropped = [url for url in known.files if paths_of(url)] if deleted else []
    if unknown := set(deleted) - {path for url in dropped for path in paths_of(url)}:
        raise InputError(
            f"No document is from {shown(min(unknown))}. If it has been pruned, leave it out."
        )
    if present := [url for url in dropped if not is_gone(url)][:1]:
        raise InputError(f"{shown(present[0])} still exists, so it would be read again. Delete it.")
    return Intake(settings=settings, dropped=dropped, urgent=bool(dropped))


def example_intake(
    known: KnownFiles, listing: list[Found], job: Job, settings: InputSettings
) -> Intake:
    """The examples are always those that the job names now, and a file's path gives its label."""
    present = [found for found in listing if not found.is_broken_link]
    files = _changed(known, present, settings, None, keeps_names=False)
    dropped = sorted(known.files.keys() - {found.url for found in present})
    _require_links(listing, [known.files[url] for url in dropped])
    urgent, pruned = bool(files or dropped), list(job.examples)
    return Intake(settings=settings, files=files, pruned=pruned, dropped=dropped, urgent=urgent)


def _changed(
    known: KnownFiles,
    listing: list[Found],
    settings: InputSettings,
    source: str | None,
    keeps_names: bool,
) -> list[File]:
    how, unknown = digest(settings, reading_version(), known.salt), KnownFile("")
    files = []
    for found in listing:
        old = known.files.get(found.url, unknown)
        name = old.name if keeps_names and old.name else found.name
        version = f"{found.version} {settings.sheet or ''}"
        stamp = digest(version, name, how)
        table = old.table
        # An unchanged file is not opened again, only to find once more that it is no table.
        if source and source != table and (table or stamp != old.stamp or registry.is_table(name)):
            is_table = registry.holds_rows(name, partial(open_file, found.url), settings)
            table = source if is_table else table
        is_changed = known.outdated or (stamp, table) != (old.stamp, old.table)
        # Granting access to an object changes nothing in its listing.
        if is_changed or (old.denied and may_be_read(found.url)):
            last = None if old is unknown else LastVersion.model_validate(old)
            marks = {"size": found.size, "version": version, "stamp": stamp}
            files.append(File(url=found.url, name=name, table=table, last=last, **marks))
    return files


def _find_gone(
    missing: Sequence[KnownFile], read: Sequence[File], inputs: Sequence[str]
) -> dict[str, Any]:
    """Return the `gone`, `gone_folders` and `linked` of an intake.

    A remote file outside the inputs is asked for only if it may have moved: it is in the same
    bucket as a file to read, and has that one's name or size.
    """
    is_absent, inputs_of = cache(is_gone), covering(inputs)
    read_traits = {trait for own in read for trait in _traits(own)}
    new = {_target(own): own.url for own in read if missing and is_local(own.url) and not own.last}
    is_vacant = cache(lambda folder: is_absent(folder) or _is_empty(folder))
    gone, linked = set(), {}
    for file in missing:
        if is_local(file.url):
            has_gone = is_absent(file.url)
            if new and not has_gone and (name := new.get(os.path.realpath(shown(file.url)))):
                linked[file.url] = name
        elif not (has_gone := bool(inputs_of(file.url))):
            may_have_moved = not read_traits.isdisjoint(_traits(file))
            has_gone = may_have_moved and is_absent(file.url)
        if has_gone:
            gone.add(file.url)

    folders = {parents(url)[0] for url in linked}
    for url in gone:
        for folder in parents(url):
            if not folder.partition("://")[2] or not is_vacant(folder):
                break
            folders.add(folder)
    remote = (own.url for own in missing if not is_local(own.url))
    gone.update(url for url in remote if folders.intersection(parents(url)))
    return {"gone": sorted({*gone, *linked}), "gone_folders": sorted(folders), "linked": linked}


def is_gone(url: str) -> bool:
    """What cannot be reached or looked into is not known to be gone."""
    if url.startswith(("http://", "https://")):
        return False
    fs, path = file_system(url)
    with suppress(Exception):
        try:
            os.stat(path) if is_local(url) else fs.info(path)  # noqa: PTH116
        except FileNotFoundError, NotADirectoryError:
            return True
    return False


def _is_empty(folder: str) -> bool:
    with suppress(OSError):
        return is_local(folder) and not any(Path(shown(folder)).iterdir())
    return False


def _target(file: File) -> str:
    """Follow the links up to a file's input. One beneath it makes a copy, and is no new name."""
    return os.path.realpath(shown(file.url).removesuffix(file.name)) + f"/{file.name}"


def _traits(file: File | KnownFile) -> list[tuple[str, str | int]]:
    """Return its name and its size, each with its bucket."""
    bucket = "/".join(file.url.split("/")[:3])
    return [(bucket, file.name), (bucket, file.size)]


def _require_sound(
    job: Job, listing: list[Found], dropped: list[KnownFile], known: KnownFiles
) -> None:
    """Refuse to prune where a listing may be short for another reason than a deletion."""
    _require_links(listing, dropped)
    for found in listing:
        if not found.listed:
            raise InputError(f"{shown(found.url)} cannot be listed. Run without --prune.")
    inputs_of = covering(job.inputs)
    filled = {url for found in listing if found.size for url in inputs_of(found.url)}
    if emptied := {url for file in known.files for url in inputs_of(file)} - filled:
        raise InputError(
            f"{shown(min(emptied))} is empty, so its documents would be dropped. "
            "Run without --prune."
        )


def _require_links(listing: list[Found], dropped: list[KnownFile]) -> None:
    for link in listing:
        if link.is_broken_link and any(is_beneath(file.url, link.url) for file in dropped):
            raise InputError(
                f"The link {shown(link.url)} leads nowhere, so its documents would be dropped. "
                "Bring its target back, or delete the link."
            )
