"""Leaves out running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, islice
from operator import attrgetter

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.cleaning.lines import Line, Page, Setting

_ROWS = 3
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[ ]*(page|стр\.?|страница|第)? ?\d{1,4}[-–—\] ]*(页|(/|of|из) ?\d+)?"
)

_Key = tuple[str, float]


def without_margins(pages: Sequence[Page], setting: Setting) -> list[Page]:
    """Return the pages without the lines that recur at their tops and bottoms."""
    running: set[int] = set()
    for from_bottom in (False, True):
        edges = [_outer_rows(page, from_bottom) for page in pages if page]
        running.update(map(id, _recurring(edges, setting)))
        running.update(map(id, _chapter_titles(edges, setting)))
    kept = [[line for line in page if id(line) not in running] for page in pages]
    return kept if any(kept) else list(pages)


def _outer_rows(page: Page, from_bottom: bool) -> list[list[Line]]:
    """Return the lines nearest an edge, grouped by baseline, with one more row to measure a gap."""
    ordered = sorted(page, key=attrgetter("depth"), reverse=from_bottom)
    rows = groupby(ordered, key=lambda line: round(line.depth / 2))
    return [list(row) for _, row in islice(rows, _ROWS + 1)]


def _key(line: Line) -> _Key:
    return " ".join(_NUMBER.sub("0", line.text).split()), line.size


def _is_set_off(rows: list[list[Line]], at: int, setting: Setting) -> bool:
    return at + 1 < len(rows) and (
        abs(rows[at + 1][0].depth - rows[at][0].depth) > 1.4 * setting.leading
    )


def _recurring(edges: list[list[list[Line]]], setting: Setting) -> list[Line]:
    """Return the lines that stand, but for their numbers, at this edge of many pages."""
    counts = Counter(
        (at, key) for rows in edges for at, row in enumerate(rows) for key in set(map(_key, row))
    )
    # Left and right pages may differ, and the first pages may have no header.
    often = max(2, 0.3 * len(edges))
    found = []
    for rows in edges:
        for at, row in enumerate(rows[:_ROWS]):
            recurring = [
                line
                for line in row
                if (at == 0 and _PAGE_NUMBER.fullmatch(line.text))
                or (counts[at, _key(line)] >= often and not _is_body(line, rows, at, setting))
            ]
            found += recurring
            if not recurring:
                break
    return found


def _is_body(line: Line, rows: list[list[Line]], at: int, setting: Setting) -> bool:
    """Pages made from one template repeat their sentences, and these are no headers."""
    is_sentence = is_prose(line.text) or line.right - line.left > 0.9 * setting.measure
    return is_sentence and line.size >= setting.size and not _is_set_off(rows, at, setting)


def _chapter_titles(edges: list[list[list[Line]]], setting: Setting) -> list[Line]:
    """Return headers that change with the chapter: all at a height where most lines recur."""
    by_depth: dict[int, list[Line]] = defaultdict(list)
    for rows in edges[1:]:
        if _is_set_off(rows, 0, setting):
            by_depth[round(rows[0][0].depth)] += [
                line for line in rows[0] if line.size <= 1.1 * setting.size
            ]
    found = []
    for lines in by_depth.values():
        counts = Counter(map(_key, lines))
        if len(lines) >= 3 and 2 * sum(n for n in counts.values() if n > 1) > len(lines):
            found += [line for line in lines if counts[_key(line)] > 1 or not is_prose(line.text)]
    return found
