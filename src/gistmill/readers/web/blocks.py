"""Reads a tree into paragraphs, headings, table rows and listings."""

from collections.abc import Container
from dataclasses import replace

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import Block, Kind, heading_prominence, is_prose, table_row
from gistmill.readers.cleaning.hyphens import hyphen_mender
from gistmill.readers.cleaning.initials import with_initials_joined
from gistmill.readers.cleaning.lines import joined
from gistmill.readers.web.inline import (
    GAP,
    LINE_BREAK,
    is_box,
    is_drop_cap,
    with_gaps_written,
    written_for,
)
from gistmill.readers.web.listings import is_preformatted, preformatted_blocks
from gistmill.readers.web.tables import holds_data
from gistmill.readers.web.tree import BLOCKS, HEADINGS, text_of

_GATHERED = frozenset({"tr", "td", "th", "dd", "blockquote", "figcaption", "caption"})


def html_blocks(
    root: Element, *, quote_marks: bool = False, without: Container[Element] = ()
) -> list[Block]:
    """Return the blocks of all that a tree shows, except the elements in `without`.

    With `quote_marks`, each paragraph of a <blockquote> starts with `> `, as in a plain mail.
    """
    reader = _Reader(root, quote_marks, without)
    walk = etree.iterwalk(root, events=("start", "end"))
    skipped = None
    for event, element in walk:
        if event == "end":
            if element is not skipped and element.tag in BLOCKS:
                reader.leave(element)
            if element.tail and element is not root:
                reader.pieces.append(element.tail)
        elif not reader.enter(element):
            walk.skip_subtree()
            skipped = element
    return reader.finished()


class _Reader:
    """Gathers inline text until a block's edge ends it."""

    def __init__(self, root: Element, quote_marks: bool, without: Container[Element]) -> None:
        self.pieces: list[str] = []
        self._mend = hyphen_mender(text_of(root))
        self._quote_marks, self._without = quote_marks, without
        self._open: list[list[Block]] = [[]]  # the page's blocks, then those of each open part
        self._rows: list[list[list[Block]]] = []  # the cells of each open row
        self._holds_data = [False]  # for each open table
        self._prominence = 0.0

    def finished(self) -> list[Block]:
        self._end_block()
        return with_initials_joined(self._open[0])

    def enter(self, element: Element) -> bool:
        """Return whether the element's children are still to be read."""
        tag = element.tag
        if element in self._without:
            if tag in BLOCKS:
                self._end_block()
            return False
        if is_preformatted(element):
            self._end_block()
            self._open[-1] += preformatted_blocks(element)
            return False
        if tag in BLOCKS:
            self._end_block()
            if is_drop_cap(element):
                self._open[-1].append(Block(text_of(element).strip(), Kind.DROP_CAP))
                return False
            self._start(element)
        else:
            if is_box(element):
                self.pieces.append(GAP)
            if (written := written_for(element, self.pieces)) is not None:
                self.pieces.append(written)
                return False
        if element.text:
            self.pieces.append(element.text)
        return True

    def _start(self, element: Element) -> None:
        tag = element.tag
        if level := _level(element):
            self._prominence = heading_prominence(level)
        if tag == "table":
            self._holds_data.append(holds_data(element))
        elif tag == "tr":
            self._rows.append([])
        if tag in _GATHERED:
            self._open.append([])

    def leave(self, element: Element) -> None:
        self._end_block()
        if _level(element):
            self._prominence = 0
        if element.tag == "table":
            self._holds_data.pop()
        elif element.tag in _GATHERED:
            blocks = self._arranged(element, self._open.pop())
            self._open[-1] += blocks

    def _arranged(self, element: Element, blocks: list[Block]) -> list[Block]:
        match element.tag:
            case "td" | "th" if self._rows and self._holds_data[-1]:
                self._rows[-1].append(blocks)
                return []
            case "tr":
                return blocks + _row(self._rows.pop())
            case "dd" if len(blocks) == 1 and self._open[-1] and _follows_term(element):
                # A term and its definition make a row, as in a list of abbreviations.
                return _row([[self._open[-1].pop()], blocks])
            case "blockquote" if self._quote_marks:
                return [_quoted(block) for block in blocks]
            case "figcaption" | "caption":
                return [
                    block for block in blocks if block.kind is Kind.CODE or is_prose(block.text)
                ]
        return blocks

    def _end_block(self) -> None:
        text = with_gaps_written("".join(self.pieces)).strip()
        self.pieces.clear()
        if not text:
            return
        parts = [text.replace(LINE_BREAK, "\n")] if self._prominence else text.split(LINE_BREAK)
        for part in parts:
            lines = filter(None, (" ".join(line.split()) for line in part.split("\n")))
            if paragraph := joined(lines, self._mend):
                self._open[-1].append(Block(paragraph, prominence=self._prominence))


def _level(element: Element) -> int:
    """Return a heading's level, or 0 for any other element."""
    if element.tag in HEADINGS:
        return int(str(element.tag)[1])
    if element.get("role") == "heading":
        level = element.get("aria-level", "")
        return int(level) if f"h{level}" in HEADINGS else 2
    return 0


def _follows_term(definition: Element) -> bool:
    term = definition.getprevious()
    return term is not None and term.tag == "dt" and bool(text_of(term).strip())


def _row(cells: list[list[Block]]) -> list[Block]:
    """Return a row, and after it the listings in its cells, which must keep their lines."""
    listings = [block for cell in cells for block in cell if _is_listing(block)]
    others = [[block for block in cell if not _is_listing(block)] for cell in cells]
    return table_row(others, in_grid=sum(map(bool, others)) > 1) + listings


def _is_listing(block: Block) -> bool:
    return block.kind is Kind.CODE and "\n" in block.text


def _quoted(block: Block) -> Block:
    if block.kind is Kind.CODE or block.text.startswith("> "):
        return block
    return replace(block, text=f"> {block.text}", prominence=0)
