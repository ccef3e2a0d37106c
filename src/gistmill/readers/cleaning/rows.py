"""Finds the rows of tables among a page's lines, by the gutters that neighbouring rows share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gistmill.readers.cleaning.blocks import word_count
from gistmill.readers.cleaning.contents import has_leader
from gistmill.readers.cleaning.pages import Line, Page

_MARKER = re.compile(r"\W{1,2}|[(\[（]?(?:[A-ZА-Я]?[\d.]+[a-z]?|\w|[ivx]+|[IVX]+)[.)\]）、]?")
_TALLEST_CELL = 15  # lines; what is taller is a column of the page
# In font sizes:
_WIDEST_LEADING = 2.2
_SAME_BASELINE = 0.7
_SAME_EDGE = 0.6


@dataclass(slots=True)
class _Cell:
    lines: list[Line]
    left: float
    right: float

    def add(self, line: Line) -> None:
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)

    def is_above(self, line: Line) -> bool:
        step = line.depth - self.lines[-1].depth
        is_next = 0 < step < _WIDEST_LEADING * line.size and len(self.lines) < _TALLEST_CELL
        return is_next and line.left < self.right and line.right > self.left


@dataclass(slots=True)
class Row:
    """Lines that stand side by side, or a stack of lines alone, which is one cell."""

    lines: list[Line] = field(default_factory=list)
    cells: list[_Cell] = field(default_factory=list)

    @property
    def texts(self) -> list[list[str]]:
        return [[line.text for line in cell.lines] for cell in self.cells]


def with_rows(page: Page) -> list[Line | Row]:
    """Return the page with a row in place of the lines of each. Other lines have no tabs."""
    beside = sum(below.left > above.right for above, below in pairwise(page))
    if beside + sum(bool(line.gaps) for line in page) < 2:
        return list(map(_without_gaps, page))
    rows = list(_rows(page))
    parts: list[Line | Row] = []
    for at, row in enumerate(rows):
        # A table may have a line across all its columns between two rows.
        near = (other for other in rows[max(at - 2, 0) : at + 3] if other is not row)
        if _has_cells(row) and any(
            _has_cells(other) and _are_aligned(row, other) for other in near
        ):
            parts.append(row)
        else:
            parts += map(_without_gaps, row.lines)
    return parts


def _without_gaps(line: Line) -> Line:
    return line._replace(text=line.text.replace("\t", " "), gaps=()) if line.gaps else line


def _rows(page: Page) -> Iterator[Row]:
    """Cells are stored one after another, each with all its lines, or else line by line."""
    row = Row()
    for line in page:
        if len(row.cells) == 1 and not line.gaps and row.cells[0].is_above(line):
            row.lines.append(line)
            row.cells[0].add(line)
            continue
        first, *others = _pieces(line)
        # A line of several cells is a row of its own, unless it finishes their sentences.
        may_continue = not others or first.text[0].islower() or len(row.cells) == 1
        if row.lines and not (_is_beside(row, first) or (may_continue and _cell_above(row, first))):
            yield row
            row = Row()
        row.lines.append(line)
        for piece in (first, *others):
            if cell := _cell_above(row, piece):
                cell.add(piece)
                continue
            if len(row.cells) == 1:
                yield from _text_above(row, piece)
            row.cells.append(_Cell([piece], piece.left, piece.right))
    yield row


def _pieces(line: Line) -> list[Line]:
    if not line.gaps:
        return [line]
    edges = [line.left, *(edge for gap in line.gaps for edge in gap), line.right]
    places = zip(line.text.split("\t"), edges[::2], edges[1::2], strict=True)
    return [Line(text, left, right, line.depth, line.size) for text, left, right in places]


def _is_beside(row: Row, piece: Line) -> bool:
    cells = row.cells
    right = cells[-1].right if len(cells) > 1 else cells[0].lines[-1].right
    top, bottom = cells[0].lines[0].depth, max(cell.lines[-1].depth for cell in cells[-3:])
    # Cells that are centred on one another start at different heights.
    return piece.left > right and top - 4 * piece.size < piece.depth < bottom + 0.9 * piece.size


def _cell_above(row: Row, piece: Line) -> _Cell | None:
    """Return the cell that the piece continues. Once a second cell begins, the first is closed."""
    cells = row.cells
    if len(cells) == 1:
        return cells[0] if cells[0].is_above(piece) else None
    if not cells or piece.left > cells[-1].right:
        return None
    return next((b for a, b in pairwise(cells) if piece.left > a.right and b.is_above(piece)), None)


def _text_above(row: Row, second: Line) -> Iterator[Row]:
    """Take the lines from the top of the first cell that the second shows to be no part of it."""
    lines = row.cells[0].lines
    top = second.depth - max(lines[-1].depth - second.depth, 0) - _SAME_BASELINE * second.size
    outside = [line.depth < top or line.right > second.left for line in lines[:-1]]
    if True in outside:
        count = len(outside) - outside[::-1].index(True)
        yield Row(row.lines[:count])
        rest, row.lines = lines[count:], row.lines[count:]
        row.cells[0] = _Cell(rest, min(a.left for a in rest), max(a.right for a in rest))


def _has_cells(row: Row) -> bool:
    """An item of a list and an entry of the contents have gaps too."""
    cells = row.cells
    if len(cells) < 2:
        return False
    first, second = (cell.lines[0].text for cell in cells[:2])
    if len(cells) == 2 and _MARKER.fullmatch(first) and word_count(second):
        return False
    return not any(has_leader(line.text) or line.turn != row.lines[0].turn for line in row.lines)


def _are_aligned(one: Row, other: Row) -> bool:
    """Return whether most gutters of the shorter row go on in the other, and a column lines up."""
    fewer, more = sorted((one.cells, other.cells), key=len)
    near = _SAME_EDGE * one.lines[0].size
    gutters = pairwise(more)
    c, d = next(gutters)
    shared, lines_up = 0, False
    for a, b in pairwise(fewer):
        while (d.left <= a.right or d.right < b.left - near) and d is not more[-1]:
            c, d = next(gutters)
        shared += c.right < b.left and a.right < d.left
        left, right = b.left - d.left, b.right - d.right
        lines_up |= min(abs(left), abs(right), abs(left + right) / 2) < near
    return lines_up and 2 * shared >= len(fewer)
