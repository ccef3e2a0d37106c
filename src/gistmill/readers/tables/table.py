"""Tables of any format, and their rows as documents."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache, partial
from itertools import islice

from gistmill.readers.document import Document, Unclear, Unreadable, as_unicode, is_unicode
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import split_list
from gistmill.readers.tables.columns import (
    Columns,
    column_key,
    find_columns,
    is_header,
    prose_columns,
    require_columns,
)
from gistmill.readers.tables.dates import is_ambiguous, parse_date, shows_day_first

Row = tuple[int, dict[str, str], str | None]
"""A row's number in its file, its cells by header, and what is wrong with it, if anything."""

_CHECKED_ROWS = 100


@dataclass(frozen=True, slots=True)
class Table:
    """A file's rows, or one sheet's."""

    header: Sequence[str]
    rows: Callable[[], Iterator[Row]]
    """Starts a new pass over the rows."""
    unit: str = "row"
    """What the rows' numbers count, as a message says it."""
    prose: str | None = None
    """The column that stands in for a missing `text`."""
    has_types: bool = False
    """Whether the format tells numbers from text, so that its rows hold `TypedCell`s."""


def with_text(tables: Sequence[Table], entry: Entry, settings: InputSettings) -> Sequence[Table]:
    """Return the tables that hold documents: a workbook may also have sheets of notes or totals."""
    chosen = [table for table in tables if find_columns(table.header, settings).texts]
    if not chosen and settings.text_column == InputSettings().text_column:
        found = [(table, _prose(table, settings)) for table in tables]
        for table, prose in found:
            if len(prose) > 1:
                require_columns(table.header, settings, prose)
        chosen = [replace(table, prose=prose[0]) for table, prose in found if prose]
    for table in chosen or tables[:1]:
        require_columns(table.header, _settings_for(table, settings))
        if table.prose:
            entry.note(
                f'{entry.name} has no "text" column, so "{table.prose[:60]}" was read. '
                "--text-column names another."
            )
    return chosen


def require_clear_dates(table: Table, settings: InputSettings) -> None:
    """Raise `Unclear` if the first rows have a date whose day and month nothing tells apart."""
    if (column := find_columns(table.header, settings).date) is not None:
        read_date = _date_reader(table, settings)
        for number, cells, _ in islice(table.rows(), _CHECKED_ROWS):
            try:
                read_date(cells.get(column, ""), column)
            except Unclear as error:
                raise Unclear(f"{table.unit} {number} {error}") from None


def documents(table: Table, name: str, settings: InputSettings) -> Iterator[Document]:
    """Yield a document for each row. A bad row's has a reason, and the cells that could be read."""
    # The rows of a JSON file need not have the same keys.
    columns_of = lru_cache(maxsize=256)(
        partial(find_columns, settings=_settings_for(table, settings))
    )
    read_date = _date_reader(table, settings)
    limit = settings.max_document_characters
    for number, cells, fault in table.rows():
        if not (all(map(str.isascii, cells.values())) or all(map(is_unicode, cells.values()))):
            cells = {header: as_unicode(cell) for header, cell in cells.items()}
            fault = "has bytes that are not text in the file's encoding. Check input.encoding."
        columns = columns_of(tuple(cells))
        text, text_column = _text(cells, columns)
        if len(text) > limit:
            fault = too_long(settings)
            cells = {header: cell[:1000] if cell[1000:] else cell for header, cell in cells.items()}
            text, text_column = "", None
        try:
            date = read_date(cells[columns.date], columns.date) if columns.date else None
        except Unclear as error:
            date, fault = None, fault or str(error)
        yield Document(
            (cells[columns.id].strip() or None) if columns.id else None,
            cells[columns.title] if columns.title and columns.title not in columns.texts else "",
            text,
            split_list(cells[columns.label], *label_separators(columns.label))
            if columns.label
            else (),
            date,
            cells,
            text_column,
            columns.label,
            fault and f"{name} {table.unit} {number} {fault}",
            has_types=table.has_types,
        )


def too_long(settings: InputSettings) -> str:
    """Return the reason given for a document over the limit."""
    limit = settings.max_document_characters
    return f"is longer than {limit:,} characters. Raise input.max_document_characters."


def _prose(table: Table, settings: InputSettings) -> list[str]:
    """A column with another part to play is no candidate, but for a title that is all there is."""
    rows: list[dict[str, str]] = []
    with suppress(Unreadable):  # a file that breaks off says so when its end is read
        rows += (cells for _, cells, fault in islice(table.rows(), _CHECKED_ROWS) if not fault)
    if not is_header(table.header, rows):
        return []
    parts = find_columns(table.header, settings)
    taken = parts.id, parts.title, parts.label, parts.date
    free = prose_columns(rows, [name for name in table.header if name not in taken])
    return free or prose_columns(rows, [parts.title] if parts.title else [])


def _settings_for(table: Table, settings: InputSettings) -> InputSettings:
    return settings.model_copy(update={"text_column": (table.prose,)}) if table.prose else settings


def _text(cells: dict[str, str], columns: Columns) -> tuple[str, str | None]:
    if len(columns.texts) == 1:
        return cells[columns.texts[0]], columns.texts[0]
    filled = [header for header in columns.texts if cells[header].strip()]
    text = "\n\n".join(cells[header] for header in filled)
    return text, filled[0] if len(filled) == 1 else None


@lru_cache(maxsize=256)
def label_separators(header: str) -> tuple[str, ...]:
    """Under a singular header, such as `label` or `Class`, a comma belongs to the name."""
    key = column_key(header)
    return () if key.endswith("s") and not key.endswith(("ss", "us", "is")) else (";；|",)


def _date_reader(table: Table, settings: InputSettings) -> Callable[[str, str], datetime | None]:
    @cache
    def day_first(column: str) -> bool | None:
        proofs = (shows_day_first(cells.get(column, "")) for _, cells, _ in table.rows())
        with suppress(Unreadable):  # a file that breaks off says so when its end is read
            return next((proof for proof in proofs if proof is not None), None)
        return None

    def read_date(cell: str, column: str) -> datetime | None:
        order = settings.day_first
        if order is None and is_ambiguous(cell) and (order := day_first(column)) is None:
            raise Unclear(
                f"has the date {cell.strip()[:40]}, and no other date shows whether the day or "
                "the month comes first. Use --set input.day_first=true or false."
            )
        return parse_date(cell, order)

    return read_date
