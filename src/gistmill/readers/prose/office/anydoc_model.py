"""Blocks from the document model of `anydoc`, which parses RTF, OpenDocument and `.ppt`.

The model tells only whether text is bold, italic or struck out, none of which matters here.
So a file is restyled first where that is possible, and the three stand for what does matter:

| The model's | Stands for                         |
|-------------|------------------------------------|
| `bold`      | large type                         |
| `italic`    | a superscript                      |
| `strike`    | hidden text, or a tracked deletion |
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import anydoc

from gistmill.readers.cleaning.blocks import (
    LARGE_POINTS,
    Block,
    Kind,
    heading_prominence,
    table_row,
)
from gistmill.readers.cleaning.superscripts import Run
from gistmill.readers.document import Unreadable
from gistmill.readers.prose.office.paragraphs import paragraph

TOO_LARGE = "is too large for its format's reader. Split it, or save it as PDF."


_RunReader = Callable[[str, anydoc.Style], Run]


def parse(content: bytes, kind: anydoc.Format) -> anydoc.Document:
    try:
        return anydoc.to_document(content, kind)
    except anydoc.ResourceLimitError as error:
        raise Unreadable(TOO_LARGE) from error


def plain_blocks(content: bytes, kind: anydoc.Format) -> list[Block]:
    return list(_blocks(parse(content, kind).blocks, lambda text, _: Run(text)))


def restyled_blocks(content: bytes, kind: anydoc.Format) -> list[Block]:
    """Return the body, and then the footnotes and endnotes."""
    document = parse(content, kind)
    notes = [block for note in document.notes for block in note.blocks]
    return list(_blocks([*document.blocks, *notes], _restyled_run))


def _runs(inlines: Iterable[anydoc.Inline], read: _RunReader) -> Iterator[Run]:
    for inline in inlines:
        if style := inline.style:
            yield read(inline.text or "", style)
        elif inline.kind == "line_break":
            yield Run("\n")
        else:
            yield from _runs(inline.content or (), read)


def _restyled_run(text: str, style: anydoc.Style) -> Run:
    return Run("" if style.strike else text, style.italic, LARGE_POINTS * style.bold)


def _blocks(elements: Iterable[anydoc.Block], read: _RunReader) -> Iterator[Block]:
    for element in elements:
        if content := element.content:
            prominence = heading_prominence(element.level) if element.level else 0
            yield from paragraph(list(_runs(content, read)), prominence)
        elif element.kind == "code_block":
            yield Block(element.text or "", Kind.CODE)
        elif table := element.table:
            for row in table.grid:
                cells = filter(None, (slot.cell for slot in row))
                yield from table_row([list(_blocks(cell.blocks, read)) for cell in cells])
        elif items := element.list:
            yield from _items(items, read)
        else:
            yield from _blocks(element.blocks or (), read)


def _items(items: anydoc.List, read: _RunReader) -> Iterator[Block]:
    """Return a list's blocks. A heading keeps the number that the list gives it."""
    for number, item in enumerate(items.items, items.start):
        blocks = list(_blocks(item.blocks, read))
        label = item.marker_label or (f"{number}." if items.marker == "decimal" else "")
        is_heading = blocks and blocks[0].prominence and item.blocks[0].kind == "heading"
        if is_heading and label and not blocks[0].text[0].isdigit():
            blocks[0] = replace(blocks[0], text=f"{label} {blocks[0].text}")
        yield from blocks
