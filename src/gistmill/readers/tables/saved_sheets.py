"""Tells a sheet that was saved as a `.txt` file, with tabs between its cells, from a document."""

from contextlib import suppress
from itertools import islice

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.decoding import decode_lines
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.columns import column_key, is_likely_text

_UNICODE_TEXT = b"\xff\xfe"  # how Excel starts such a file
_OPENING = 2048
_TITLE_LINES = 3
_ROWS = 20


def is_saved_sheet(entry: Entry, settings: InputSettings) -> bool:
    """Return whether the file has a header that names a text, or is Excel's "Unicode text"."""
    with suppress(Exception):  # reading it as a document will meet the fault again
        with entry.open() as file:
            opening = file.read(_OPENING)
        if (is_unicode_text := opening.startswith(_UNICODE_TEXT)) or b"\t" in opening:
            lines = filter(str.strip, decode_lines(entry.open, settings.encoding, 1 << 20)())
            grid = [line.rstrip("\r\n").split("\t") for line in islice(lines, _ROWS)]
            return _is_sheet(grid, settings, is_unicode_text)
    return False


def _is_sheet(grid: list[list[str]], settings: InputSettings, is_unicode_text: bool) -> bool:
    texts = set(map(column_key, settings.text_column))
    for at, cells in enumerate(grid[: _TITLE_LINES + 1]):
        names = [column_key(cell.strip('"')) for cell in cells if cell.strip()]
        if any(map(is_prose, names)):
            return False
        below = grid[at + 1 :]
        if len(names) > 1:
            # Excel gives each row all its tabs, but a quoted cell may go on over several lines.
            is_even = any(len(row) == len(cells) or '"' in "".join(row) for row in below[:1])
            has_names = all(name[0].isalpha() and not name.endswith(":") for name in names)
            is_familiar = texts.intersection(names) or any(map(is_likely_text, names))
            return is_even and bool(is_familiar or (is_unicode_text and has_names))
        if is_unicode_text and at == 0 and texts.intersection(names):
            return True
    return False
