"""Makes a title, a text and its spans of a document's blocks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind
from gistmill.readers.cleaning.front import take_title, without_cover
from gistmill.readers.cleaning.headings import Outline
from gistmill.readers.cleaning.initials import with_initials_joined
from gistmill.readers.cleaning.lines import paragraphs
from gistmill.readers.cleaning.listings import is_caption, with_code_marked
from gistmill.readers.cleaning.margins import without_margins
from gistmill.readers.cleaning.pages import Page, setting_of
from gistmill.readers.cleaning.sections import without_sections
from gistmill.readers.document import Content, Span
from gistmill.text.fences import fenced

_BETWEEN_BLOCKS = "\n\n"
_BETWEEN_CELLS = " | "
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ue000-\uf8ff]")
# PDF fonts map glyphs to ligatures, and to radicals that look like the ideographs meant.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")


def page_blocks(pages: Sequence[Page]) -> list[Block]:
    """Return the paragraphs on pages of lines, without running headers and footers."""
    setting = setting_of(pages)
    return paragraphs(without_margins(pages, setting), setting)


def compose(blocks: Sequence[Block], declared_title: str = "") -> Content:
    """Return the title, and the blocks that are no boilerplate, between empty lines."""
    title, rest = take_title(with_initials_joined(blocks), declared_title)
    body = [block for block in without_cover(rest) if block is not PAGE_BREAK]
    body = [block for block in without_sections(body) if not _is_caption(block)]
    # A document that is all boilerplate is better kept than emptied.
    content = laid_out(title, with_code_marked(body))
    return content if content.text else laid_out(title, rest)


def laid_out(title: str, blocks: Sequence[Block]) -> Content:
    """Return all the blocks as one text, with its spans."""
    paragraphs = _paragraphs(blocks)
    text = _BETWEEN_BLOCKS.join(block.text for block in paragraphs)
    return Content(_tidy(title), text, tuple(_spans(paragraphs)))


def _is_caption(block: Block) -> bool:
    return block.kind is Kind.PARAGRAPH and is_caption(block.text)


def _paragraphs(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks as they are written in the text, with each run of code as one."""
    written: list[Block] = []
    for is_code, group in groupby(blocks, key=lambda block: block.kind is Kind.CODE):
        run = list(group)
        written += [_listing(run)] if is_code else map(_line, run)
    return [block for block in written if block.text]


def _line(block: Block) -> Block:
    cells = block.text.split("\t") if block.kind is Kind.ROW else [block.text]
    text = _BETWEEN_CELLS.join(filter(None, map(_tidy, cells)))
    return block if text == block.text else replace(block, text=text)


def _listing(blocks: Sequence[Block]) -> Block:
    lines = _plain("\n".join(block.text for block in blocks)).splitlines()
    code = "\n".join(line.rstrip() for line in lines if line.strip())
    return Block(code and fenced(code), Kind.CODE)


def _spans(paragraphs: Sequence[Block]) -> Iterator[Span]:
    outline, start = Outline(), 0
    for block in paragraphs:
        end = start + len(block.text)
        if block.kind is not Kind.PARAGRAPH:
            yield Span("row" if block.kind is Kind.ROW else "code", start, end)
        elif block.prominence:
            yield Span("heading", start, end, outline.level_of(block.text, block.prominence))
        start = end + len(_BETWEEN_BLOCKS)


def _tidy(text: str) -> str:
    return " ".join(_plain(text).split())


def _plain(text: str) -> str:
    if not text.isascii():
        text = _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _INVISIBLE.sub("", text)
