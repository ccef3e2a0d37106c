"""Looks at the inputs' tables before any work starts, for columns that a setting has to name."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import combinations

from gistmill.errors import InputError
from gistmill.isolation import Crashed, Ended, Starved, call_isolated
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.runs.listing import Found
from gistmill.storage.locations import open_file
from gistmill.storage.runs import Job

_WORKBOOK_BYTES = 2**30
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
    for_documents, lacking = fitting_columns(documents, set(job.inputs), settings)
    for_examples, also_lacking = fitting_columns(examples, set(job.examples), labelled)
    if lacking & also_lacking:
        misnamed = InputSettings(**settings.model_dump(exclude=lacking - also_lacking))
        check_tables(documents, set(job.inputs), misnamed)
    return for_documents, for_examples


def fitting_columns(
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
    find_fault = _isolated_fault if registry.is_workbook(file.name) else _fault
    if fault := find_fault(file, settings):
        raise InputError(fault)


def _fault(file: Found, settings: InputSettings) -> str:
    try:
        if registry.is_table(file.name):
            with suppress(PermissionError, FileNotFoundError), open_file(file.url) as opened:
                registry.check(opened, file.name, settings)
    except InputError as error:
        return str(error)
    return ""


@lru_cache(maxsize=16)
def _isolated_fault(file: Found, settings: InputSettings) -> str:
    """A workbook is unpacked whole, by native code that ends its process if memory runs out."""
    try:
        return call_isolated(partial(_fault, file, settings), _WORKBOOK_BYTES)
    except Crashed, Ended, Starved:
        return ""  # the run goes on, and reads the file or records its failure
