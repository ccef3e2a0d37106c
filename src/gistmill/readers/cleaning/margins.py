"""Leaves out running headers, footers and page numbers.

Letters, forms and slides repeat their lines too. So that a line recurs is enough only where
sentences run on from page to page, past it. Elsewhere it must also look like a header.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import ends_sentence, is_prose
from gistmill.readers.cleaning.pages import Line, Page, Setting, main_turn, runs_on

_ROWS = 3
_FIRST_PAGES = 20
_ALL_DIGITS = re.compile(r"\d+")
_ROMAN = re.compile(r"[ivx](?<!\w.)[ivx]*\b")
_DIGITS = re.compile(r"[0-9]{1,9}")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[\s]*(?:page|стр\.?|страница|第)?\s?(?:\d{1,4}|(?-i:[ivx]{1,5}))[-–—\]\s]*"
    r"(?:页|(?:/|of|из)\s?\d+)?"
)
_GAP = 1.25  # in lines of the body


class _Edge(NamedTuple):
    """The lines nearest the top or the bottom of a page."""

    page: int
    rows: list[list[Line]]
    """By baseline, from the outside, with one more row than a header has, to measure a gap."""


class _Running(NamedTuple):
    """A line that may be a header, a footer or a page number."""

    line: Line
    page: int
    copies: int
    """The number of pages that have it."""
    is_paged: bool
    """It holds the page's number."""


def without_margins(pages: Sequence[Page], setting: Setting) -> list[Page]:
    """Return the pages without the lines that recur at their tops and bottoms."""
    running: list[_Running] = []
    for from_bottom in (False, True):
        edges = [_Edge(n, _outer_rows(page, from_bottom)) for n, page in enumerate(pages) if page]
        running += _running(edges, setting)
    kept = _without(pages, running)
    if not _is_continuous(kept, setting):
        kept = _without(pages, _evident(running, kept, setting))
    return kept if any(kept) else list(pages)


def _without(pages: Sequence[Page], running: Sequence[_Running]) -> list[Page]:
    gone = {id(entry.line) for entry in running}
    return [[line for line in page if id(line) not in gone] for page in pages]


def _outer_rows(page: Page, from_bottom: bool) -> list[list[Line]]:
    turn = main_turn(page)
    upright = (line for line in page if line.turn == turn)
    ordered = sorted(upright, key=attrgetter("depth"), reverse=from_bottom)
    rows = groupby(ordered, key=lambda line: round(line.depth / 2))
    return [list(row) for _, row in islice(rows, _ROWS + 1)]


def _running(edges: list[_Edge], setting: Setting) -> Iterator[_Running]:
    """Yield the lines that stand at this edge of many pages, the same but for the page's number."""
    outer = [(n, at, line) for n, rows in edges for at, row in enumerate(rows) for line in row]
    # Left and right pages may differ, and the first pages may have no header.
    often = max(2, 0.3 * len(edges))
    numbers = [(n, offset, id(line)) for n, _, line in outer for offset in _offsets(line, n)]
    offsets = Counter(offset for _, offset in {number[:2] for number in numbers})
    paged = {line for _, offset, line in numbers if offsets[offset] >= often}
    keys = {id(line): (at, _wording(line, id(line) in paged)) for _, at, line in outer}
    counts = Counter(key for _, key in {(n, keys[id(line)]) for n, _, line in outer})
    repeated = {line for line, key in keys.items() if counts[key] > 1}
    titles = _chapter_titles(edges, repeated | paged, setting)
    for page, rows in edges:
        found: list[_Running] = []
        for at, row in enumerate(rows[:_ROWS]):
            before, is_set_off = len(found), _is_set_off(rows, at, setting)
            for line in row:
                count, is_paged = counts[keys[id(line)]], id(line) in paged
                if at == 0 and _is_page_number(line, is_paged, is_set_off, len(edges)):
                    yield _Running(line, page, len(edges), True)
                    before = -1
                elif (count >= often or id(line) in titles) and not setting.is_larger(line):
                    found.append(_Running(line, page, count, is_paged))
            if len(found) == before:
                break
            # What no gap parts from the body is part of it.
            if is_set_off or (found and all(r.is_paged and r.copies > 2 for r in found)):
                yield from found
                found = []


def _offsets(line: Line, page: int) -> list[int]:
    """Return how far the line's numbers are from the page's index."""
    return [int(number) - page for number in _DIGITS.findall(line.text)[-4:]]


def _wording(line: Line, is_paged: bool) -> tuple[str, float]:
    text = _ALL_DIGITS.sub("0", line.text) if is_paged else _ROMAN.sub("0", line.text)
    return " ".join(text.split()), line.size


def _is_page_number(line: Line, is_paged: bool, is_set_off: bool, pages: int) -> bool:
    """A bare number, such as a year or a total, must also count the pages."""
    if not _PAGE_NUMBER.fullmatch(line.text):
        return False
    if line.text.isdecimal():
        return is_paged or (is_set_off and int(line.text) <= max(pages, _FIRST_PAGES))
    return is_paged or is_set_off or not line.text.isalpha()


def _is_set_off(rows: list[list[Line]], at: int, setting: Setting) -> bool:
    return at + 1 == len(rows) or (
        abs(rows[at + 1][0].depth - rows[at][0].depth) > _GAP * setting.leading
    )


def _chapter_titles(edges: list[_Edge], recurring: set[int], setting: Setting) -> set[int]:
    """Return headers that change with the chapter: all at a height where most lines recur."""
    by_depth: dict[int, list[Line]] = defaultdict(list)
    for _, rows in edges[1:]:
        if _is_set_off(rows, 0, setting):
            by_depth[round(rows[0][0].depth)] += rows[0]
    return {
        id(line)
        for lines in by_depth.values()
        if len(lines) >= 3 and 2 * sum(id(line) in recurring for line in lines) > len(lines)
        for line in lines
        if id(line) in recurring or not is_prose(line.text)
    }


def _is_continuous(pages: Sequence[Page], setting: Setting) -> bool:
    """Return whether sentences run on over a fair share of the page breaks."""
    bodies = [[line for line in page if not setting.is_smaller(line)] for page in pages]
    breaks = [(a[-1], b[0]) for a, b in pairwise(filter(None, bodies))]
    count = sum(runs_on(a, b) and a.right - a.left > 0.8 * setting.measure for a, b in breaks)
    return count >= max(1, 0.1 * len(breaks))


def _evident(running: list[_Running], kept: Sequence[Page], setting: Setting) -> list[_Running]:
    """Return the page numbers, and what looks like a header."""
    is_template = bool(running) and _is_template(kept)
    return [
        entry
        for entry in running
        if _is_evident_number(entry, is_template) or _looks_like_header(entry, is_template, setting)
    ]


def _is_evident_number(entry: _Running, is_template: bool) -> bool:
    """An offprint's pages may start at 1041, but so may the numbers of a run of letters."""
    text = entry.line.text
    if not _PAGE_NUMBER.fullmatch(text):
        return False
    is_high = text.isdecimal() and int(text) > entry.copies + _FIRST_PAGES
    return not is_high or (entry.copies > 2 and not is_template)


def _is_template(pages: Sequence[Page]) -> bool:
    """Return whether the pages share most of their text, numbers aside."""
    texts = (_ALL_DIGITS.sub("0", "\n".join(line.text for line in page)) for page in pages)
    counts = Counter(line for text in texts for line in set(text.split("\n")))
    return sum(len(line) * (count if count > 1 else -1) for line, count in counts.items()) >= 0


def _looks_like_header(entry: _Running, is_template: bool, setting: Setting) -> bool:
    line = entry.line
    is_said = ends_sentence(line.text) or is_prose(line.text) or line.text[-1] in ",:，："
    # `Invoice 1041` counts the pages too, but not from their start.
    is_numbered = entry.is_paged and any(offset <= 1 for offset in _offsets(line, entry.page))
    is_constant = entry.copies > 2 and not entry.is_paged
    if not setting.is_smaller(line):
        return not (is_template or is_said or line.bold) and (is_numbered or is_constant)
    if is_template:
        return is_numbered and not is_said
    return is_numbered or is_constant if is_said else entry.is_paged or entry.copies > 1
