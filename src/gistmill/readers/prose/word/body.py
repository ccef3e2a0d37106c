"""Walks a part of a Word file: its paragraphs, tables, text boxes and inserted files."""

from collections.abc import Callable
from typing import IO

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import Block, table_rows
from gistmill.readers.prose.word.package import LOCAL_NAMES, is_on
from gistmill.readers.prose.word.paragraphs import Paragraphs

# A text box's copy for old programs, tracked changes' old state, and a phonetic guide.
_UNSHOWN = ("Fallback", "moveFrom", "del", "pPrChange", "rPrChange", "rt")
_NAMES = ("p", "tbl", "tr", "tc", "altChunk", "sdt", "showingPlcHdr", *_UNSHOWN)
_TAGS = [f"{{*}}{name}" for name in _NAMES]


def body_blocks(
    part: IO[bytes], paragraphs: Paragraphs, chunk: Callable[[str], list[Block]]
) -> list[Block]:
    """Read paragraphs as they end, and free each, so that the tree stays small.

    `chunk` returns the blocks of the inserted file that has a link's id.
    """
    levels: list[list[Block]] = [[]]  # the part's blocks, and those of each open cell
    tables: list[list[list[list[Block]]]] = []
    skipped = None
    events = etree.iterparse(
        part, ("start", "end"), tag=_TAGS, resolve_entities=False, huge_tree=True
    )
    for event, element in events:
        if skipped is not None:
            if element is skipped:
                element.clear()
                skipped = None
            continue
        match event, LOCAL_NAMES[element.tag]:
            case "start", "p":
                pass
            case "end", "p":
                levels[-1] += paragraphs.blocks(element)
                element.clear()
            case "start", "tbl":
                tables.append([])
            case "start", "tr":
                tables[-1].append([])
            case "start", "tc":
                levels.append([])
            case "end", "tc":
                tables[-1][-1].append(levels.pop())
            case "end", "tr":
                element.clear()
            case "end", "tbl":
                levels[-1] += table_rows(tables.pop())
            case "end", "altChunk":
                levels[-1] += chunk(_link_of(element))
            case "end", "showingPlcHdr" if is_on(element):  # a form's field that is not filled
                skipped = next(element.iterancestors("{*}sdt"), None)
            case "start", name if name in _UNSHOWN:
                skipped = element
    return levels[0]


def _link_of(element: Element) -> str:
    return next((str(value) for name, value in element.items() if str(name).endswith("}id")), "")
