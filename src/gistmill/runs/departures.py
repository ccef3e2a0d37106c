"""Finds out which of the known files that a listing lacks have really gone."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gistmill.runs.ledger.files import KnownFile
from gistmill.runs.ledger.moves import parents
from gistmill.runs.listing import covering
from gistmill.storage.locations import file_system, is_local, shown
from gistmill.storage.plan import File


def find_departures(
    missing: Sequence[KnownFile], read: Sequence[File], inputs: Sequence[str]
) -> dict[str, Any]:
    """Return the `gone`, `gone_folders` and `linked` of an intake.

    A remote file outside the inputs is asked for only if it may have moved: it is in the same
    bucket as a file to read, and has that one's name or size.
    """
    is_absent, inputs_of = cache(is_gone), covering(inputs)
    likenesses = {(_bucket(own.url), mark) for own in read for mark in (own.name, own.size)}
    new = {_target(own): own.url for own in read if missing and is_local(own.url) and not own.last}
    is_vacant = cache(lambda folder: is_absent(folder) or _is_empty(folder))
    gone, linked = set(), {}
    for file in missing:
        if is_local(file.url):
            has_gone = is_absent(file.url)
            if new and not has_gone and (name := new.get(os.path.realpath(shown(file.url)))):
                linked[file.url] = name
        elif not (has_gone := bool(inputs_of(file.url))):
            may_have_moved = {
                (_bucket(file.url), own) for own in (file.name, file.size)
            } & likenesses
            has_gone = bool(may_have_moved) and is_absent(file.url)
        if has_gone:
            gone.add(file.url)

    folders = {parents(url)[0] for url in linked}
    for url in gone:
        for folder in parents(url):
            if not folder.partition("://")[2] or not is_vacant(folder):
                break
            folders.add(folder)
    gone.update(
        own.url
        for own in missing
        if not is_local(own.url) and folders.intersection(parents(own.url))
    )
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


def _bucket(url: str) -> str:
    return "/".join(url.split("/")[:3])
