"""Tells a table of data from one that lays out a page."""

from lxml.etree import Element, XPath

from gistmill.readers.web.tree import text_of

_LONGEST_LONE_CELL = 300
_CELLS_OF_PARAGRAPHS = XPath(".//td[count(.//p | .//br | .//div) > 1]")
_HAS_HEADER = "boolean(caption or thead or tr/th[not(.//table)] or tbody/tr/th[not(.//table)])"


def holds_data(table: Element) -> bool:
    if table.get("role") in ("presentation", "none"):
        return False
    if table.xpath(_HAS_HEADER):
        return True
    if next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return False
    if _has_page_in_cell(table):
        return False
    rows = [row for row in table.iter("tr") if len(row) > 1]
    # Columns of text side by side are one row of long cells.
    return len(rows) > 1 or any(
        all(len(text_of(cell).strip()) <= _LONGEST_LONE_CELL for cell in row) for row in rows
    )


def _has_page_in_cell(table: Element) -> bool:
    """Return whether one cell holds nearly all the text, and in several paragraphs."""
    longest = max(map(_length, _CELLS_OF_PARAGRAPHS(table)), default=0)
    return longest > _LONGEST_LONE_CELL and 5 * longest > 4 * _length(table)


def _length(element: Element) -> int:
    return len(" ".join(text_of(element).split()))


def holds_code_or_data(element: Element) -> bool:
    return any(part.tag == "pre" or holds_data(part) for part in element.iter("pre", "table"))
