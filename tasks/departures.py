"""Finds out which of the known files that a listing lacks have really gone."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from gistmill.ledger.files import KnownFile
from gistmill.ledger.moves import parents
from gistmill.storage.locations import file_system, is_local
from gistmill.storage.plan import File
from gistmill.tasks.listing import covering, inode_of


def find_departures(
    missing: Sequence[KnownFile], read: Sequence[File], inputs: Sequence[str]
) -> dict[str, Any]:
    """Return the `gone`, `gone_folders` and `linked` of an intake.

    A remote file outside the inputs is asked for only if it may have moved: it is in the same
    bucket as a file to read, and has that one's name or size.
    """
    is_gone, inputs_of = cache(_is_gone), covering(inputs)
    likenesses = {(_bucket(own.url), mark) for own in read for mark in (own.name, own.size)}
    new = {inode_of(own.url): own.url for own in read if not own.last} if missing else {}
    gone, linked = set(), {}
    for file in missing:
        if is_local(file.url):
            if (inode := inode_of(file.url)) and inode in new:
                linked[file.url] = new[inode]
            has_gone = not inode and is_gone(file.url)
        elif not (has_gone := bool(inputs_of(file.url))):
            may_have_moved = {
                (_bucket(file.url), own) for own in (file.name, file.size)
            } & likenesses
            has_gone = bool(may_have_moved) and is_gone(file.url)
        if has_gone:
            gone.add(file.url)

    folders = {parents(url)[0] for url in linked}
    for url in gone:
        for folder in parents(url):
            if not folder.partition("://")[2] or not is_gone(folder):
                break
            folders.add(folder)
    gone.update(
        own.url
        for own in missing
        if not is_local(own.url) and folders.intersection(parents(own.url))
    )
    return {"gone": sorted({*gone, *linked}), "gone_folders": sorted(folders), "linked": linked}


def _is_gone(url: str) -> bool:
    """What cannot be reached or looked into is not known to be gone."""
    if url.startswith(("http://", "https://")):
        return False
    fs, path = file_system(url)
    with suppress(Exception):
        try:
            os.stat(path) if is_local(url) else fs.info(path)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError):
            return True
    return False


def _bucket(url: str) -> str:
    return "/".join(url.split("/")[:3])
