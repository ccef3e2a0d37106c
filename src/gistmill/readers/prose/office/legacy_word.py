"""Word 97 to 2003.

`office_oxide` gives the text: it leaves out hidden and deleted text, and finds text boxes. But
it guesses at headings and drops their numbers, so `anydoc` says which paragraphs are what.
"""

import re
from collections import defaultdict, deque
from dataclasses import replace
from functools import partial
from heapq import nlargest

import anydoc

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind, heading_prominence, word_count
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.cleaning.superscripts import Run
from gistmill.readers.document import Content, Unreadable
from gistmill.readers.prose.office import anydoc_model
from gistmill.readers.prose.office.oxide_model import Node, blocks_of, has_images, parse, runs_of
from gistmill.readers.prose.office.paragraphs import (
    could_be_title,
    paragraph,
    require_text_beside_images,
)

# In UTF-16, the end of the field `EQ … \o\ad(\s\up 9(pinyin),characters)`.
_PHONETIC_GUIDE = re.compile(
    rb"(\\\0s\0\\\0u\0p\0 \0(?:\d\0)+\(\0(?:..){1,200}?\)\0)[,;]\0((?:..){1,100}?)\)\0(?=\x15\0)",
    re.S,
)


def read(content: bytes) -> Content:
    model = parse(_with_guided_text_shown(content), "doc")
    styles, sections = _Styles(content), model["sections"]
    blocks: list[Block] = []
    for section in sections:
        blocks += [PAGE_BREAK] if blocks else []
        nodes = section["elements"]
        blocks += blocks_of(nodes, partial(styles.blocks, next(iter(nodes), None)))
    require_text_beside_images(blocks, has_images(sections))
    title = model["metadata"].get("title") or ""
    is_guess = any(title == section.get("title") for section in sections)
    return compose(_with_title_marked(blocks), "" if is_guess else title)


def _with_title_marked(blocks: list[Block]) -> list[Block]:
    """Take a first line for the title if no heading stands out: the style Title is not reported."""
    top = nlargest(2, (block.prominence for block in blocks))
    if len(top) == 2 and top[0] == top[1] > 0 == blocks[0].prominence and could_be_title(blocks[0]):
        return [replace(blocks[0], prominence=heading_prominence(0)), *blocks[1:]]
    return blocks


def _with_guided_text_shown(content: bytes) -> bytes:
    """Make the characters under a phonetic guide the result of its field, or they are lost.

    The comma becomes the field's separator, and the bracket a soft hyphen, so no offset moves.
    """
    return _PHONETIC_GUIDE.sub(b"\\1\x14\0\\2\x1f\0", content)


class _Styles:
    """The headings and the lines of code, found by their text as the paragraphs come."""

    def __init__(self, content: bytes) -> None:
        self._headings: dict[str, deque[tuple[str, int]]] = defaultdict(deque)
        self._code: set[str] = set()
        for element in _elements(content):
            if element.level:
                self._add_heading(element.content or [], element.level)
            elif element.kind == "code_block":
                self._code.update(map(_key, (element.text or "").splitlines()))

    def _add_heading(self, inlines: list[anydoc.Inline], level: int) -> None:
        first, *rest = [_text(inline) for inline in inlines] or [""]
        self._headings[_key("".join([first, *rest]))].append(("", level))
        self._headings[_key("".join(rest))].append((first, level))  # if the first is its number

    def blocks(self, opening: Node | None, node: Node) -> list[Block]:
        runs = list(runs_of(node))
        text = "".join(run.text for run in runs)
        if not (key := _key(text)):
            return []
        if node["type"] == "heading":
            if found := self._headings.get(key):
                number, level = found.popleft()
                return paragraph([Run(number), *runs], heading_prominence(level))
            # One with deleted words is not found. The guesses are capitals and opening lines.
            if node is not opening and word_count(text) and not text.isupper():
                return paragraph(runs, heading_prominence(node["level"]))
        return [Block(text, Kind.CODE)] if key in self._code else paragraph(runs)


def _elements(content: bytes) -> list[anydoc.Block]:
    try:
        return anydoc_model.parse(content, "doc").blocks
    except anydoc.MalformedError as error:
        # `office_oxide` opens these, but takes their Russian for Western letters.
        if "FIB magic" in str(error):
            raise Unreadable("is from Word 95 or older. Save it as docx.") from error
        raise


def _text(inline: anydoc.Inline) -> str:
    return inline.text or "".join(map(_text, inline.content or ()))


def _key(text: str) -> str:
    """Return the text without what the libraries write differently: spaces and hyphens."""
    return "".join(text.split()).replace("\u2011", "-")
