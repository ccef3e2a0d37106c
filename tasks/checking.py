"""Looks at the inputs' tables before any work starts, for columns that a setting has to name."""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.storage.files import open_file
from gistmill.storage.job import Job
from gistmill.tasks.listing import Found

_OF_ONE_TABLE = {"id_column", "text_column", "title_column", "label_column", "date_column", "sheet"}


def check_tables(listing: Sequence[Found], named: set[str], settings: InputSettings) -> None:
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
        check_tables(documents, set(job.inputs), misnamed)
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
                check_tables(listing, named, fewer)
                return fewer, lacking
    check_tables(listing, named, settings)
    return settings, set()


def _check(file: Found, settings: InputSettings) -> None:
    if registry.is_workbook(file.name):
        fault = _fault_seen_apart(file, settings)
    else:
        fault = _fault(file.url, file.name, settings)
    if fault:
        raise InputError(fault)


def _fault(url: str, name: str, settings: InputSettings) -> str:
    try:
        if registry.is_table(name):
            with suppress(PermissionError, FileNotFoundError), open_file(url) as opened:
                registry.check(opened, name, settings)
    except InputError as error:
        return str(error)
    return ""


@lru_cache(maxsize=16)
def _fault_seen_apart(file: Found, settings: InputSettings) -> str:
    """A workbook is unpacked whole, by native code that ends its process if memory runs out.

    Then nothing is printed, and the run goes on to record the file's failure.
    """
    command = [
        sys.executable,
        "-P",
        "-m",
        __name__,
        file.url,
        file.name,
        settings.model_dump_json(),
    ]
    return subprocess.run(command, capture_output=True, check=False).stdout.decode()


if __name__ == "__main__":
    url, name, settings = sys.argv[1:]
    sys.stdout.buffer.write(_fault(url, name, InputSettings.model_validate_json(settings)).encode())
