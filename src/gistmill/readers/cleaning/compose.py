"""Makes a title and a text of a document's blocks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind
from gistmill.readers.cleaning.front import take_title, without_cover
from gistmill.readers.cleaning.lines import Page, paragraphs, setting_of
from gistmill.readers.cleaning.listings import is_caption, without_code
from gistmill.readers.cleaning.margins import without_margins
from gistmill.readers.cleaning.sections import without_sections

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ue000-\uf8ff]")
# PDF fonts map glyphs to ligatures, and to radicals that look like the ideographs meant.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")


def page_blocks(pages: Sequence[Page]) -> list[Block]:
    """Return the paragraphs on pages of lines, without running headers and footers."""
    setting = setting_of(pages)
    return paragraphs(without_margins(pages, setting), setting)


def compose(blocks: Sequence[Block], declared_title: str = "") -> tuple[str, str]:
    """Return the title, and the paragraphs that are no boilerplate, between empty lines."""
    title, rest = take_title(blocks, declared_title)
    body = [block for block in without_cover(rest) if block is not PAGE_BREAK]
    body = [block for block in without_sections(body) if not is_caption(block.text)]
    # A document that is all boilerplate is better kept than emptied.
    text = _text(without_code(body)) or _text(rest)
    return _tidy(title), text


def _text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_tidy, _paragraphs(blocks))))


def _paragraphs(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        yield from block.text.split("\t") if block.kind is Kind.ROW else [block.text]


def _tidy(text: str) -> str:
    if not text.isascii():
        text = _LOOKALIKE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return " ".join(_INVISIBLE.sub("", text).split())
