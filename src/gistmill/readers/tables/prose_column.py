"""Finds the column that holds a table's prose, where none is called `text`."""

import re
from collections.abc import Sequence

from gistmill.readers.cleaning.blocks import word_count
from gistmill.readers.tables.columns import is_likely_text

_FEWEST_WORDS = 3
_LEAD = 2.5  # times the words of any other column of prose
_NO_WORDS = re.compile(
    r"^\s*(?:\{|\[\s*[\"'{]).*|[!-~]*[/@_\\][!-~]*", re.S
)  # JSON, paths, addresses
_RUNNING_WORD = re.compile(r"(?<!\S)[^\W\d_]+")
_PROMPT = ("?", ":", "？", "：")


def prose_columns(rows: Sequence[dict[str, str]], header: Sequence[str]) -> list[str]:
    """Return the columns that could be the prose of these rows: one, if it is plainly that."""
    words = {name: _prose_words([row.get(name, "") for row in rows]) for name in header}
    ranked = sorted(filter(words.__getitem__, header), key=words.__getitem__, reverse=True)
    rivals = [name for name in ranked if _LEAD * words[name] > words[ranked[0]]]
    return rivals[:1] if list(filter(is_likely_text, rivals)) == rivals[:1] else rivals


def is_header(names: Sequence[str], rows: Sequence[dict[str, str]]) -> bool:
    """Return whether a first row names the columns, and is not a row like the others."""
    return not any(
        name.isdigit()
        or any(row.get(name) == name for row in rows)
        or (word_count(name) > 4 and _is_running(name) and not name.endswith(_PROMPT))
        for name in names
    )


def _prose_words(cells: list[str]) -> int:
    """Return the words of a column, or 0 if it holds names, codes or a few stock values."""
    filled = [_NO_WORDS.sub("", cell[:2000]) for cell in cells if cell.strip()]
    distinct = set(filled)
    if 2 * sum(map(_is_running, distinct)) < len(distinct) or 5 * len(distinct) <= len(filled):
        return 0
    return sum(map(word_count, filled))


def _is_running(cell: str) -> bool:
    """Names and addresses have several words too, but nearly all with a capital."""
    words = _RUNNING_WORD.findall(cell)
    return word_count(cell) >= _FEWEST_WORDS and 4 * sum(map(str.istitle, words)) < 3 * len(words)
