"""Reads the small tables in which a user says what is right: gold labels, phrases, corrections."""

from collections.abc import Iterator, Mapping, Sequence

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.storage.files import open_file
from gistmill.storage.locations import file_system, shown

PHRASE_COLUMNS = ("keyphrases", "phrases", "keywords")


def read_rows(url: str, *wanted: Sequence[str], remedy: str) -> Iterator[dict[str, str]]:
    """Yield a table's rows, which must have a column from each of the `wanted` lists.

    Headers are in lower case. `remedy` is what to do if there is no such file.
    """
    fs, path = file_system(url)
    if not fs.isfile(path):
        raise InputError(f"{shown(url)} does not exist, or is no file. {remedy}")
    with open_file(url) as file:
        for number, row in enumerate(registry.read_rows(file, shown(url), InputSettings())):
            for names in wanted if number == 0 else ():
                if not row.keys() & set(names):
                    quoted = " or ".join(f'"{name}"' for name in dict.fromkeys(names))
                    raise InputError(
                        f"{shown(url)} has no {quoted} column (found: {', '.join(row)}). "
                        "Rename the column."
                    )
            yield row


def first_header(row: Mapping[str, str], headers: Sequence[str]) -> str:
    """Return the first of the headers that a row has, or "" if it has none."""
    return next((header for header in headers if header in row), "")


def phrases_in(row: Mapping[str, str]) -> tuple[str, ...]:
    return registry.split_list(row.get(first_header(row, PHRASE_COLUMNS), ""))
