"""A document's beginning: its title, and the cover pages that carry it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from gistmill.readers.cleaning.blocks import (
    PAGE_BREAK,
    Block,
    Kind,
    heading_prominence,
    is_prose,
    word_count,
)
from gistmill.readers.cleaning.imprint import is_imprint
from gistmill.readers.cleaning.initials import is_letter
from gistmill.readers.cleaning.notices import (
    is_content_heading,
    is_legal,
    notices_on,
    without_legal_sections,
)
from gistmill.readers.cleaning.sections import section_named
from gistmill.readers.cleaning.standards import is_designation, standard_title

_FRONT_BLOCKS = 150
_FRONT_PAGES = 4
_COVER_WORDS = 150
_LONGEST_TITLE = 250
_SECTION_HEADING = heading_prominence(2)
_FILE_NAME = re.compile(
    r"(?i)microsoft \w+ - |untitled|(word )?document\d*$|.*\.[a-z]{3,4}$"
    r"|(?-i:[a-z\d]+[-_][a-z\d]+|[A-Za-z\d]+(?:[-_][a-z\d]+){2,})$"
)
_NUMBERED = re.compile(r"\d{1,2}(\.\d+)*\.?\s")


def take_title(blocks: Sequence[Block], declared: str) -> tuple[str, list[Block]]:
    """Return the title, and the other blocks.

    The title is the opening's heading that the file's properties name, or else a standard's
    designation and subject, or else the opening's most prominent heading, or else the title in the
    properties, or else a first line that is no sentence. A standard's notices go with its title.
    """
    declared = " ".join(declared.split())
    opening = _opening(blocks, declared)
    named = [block for block in opening if _same(block.text, declared)]
    standard = standard_title(blocks)
    # Half of a cover's title is no title, even if the properties agree. Without a cover page,
    # they may name a subject on its own, but not a number.
    has_cover = standard and PAGE_BREAK in blocks[:_FRONT_BLOCKS]
    if standard and all(b in standard[1] and (has_cover or is_designation(b.text)) for b in named):
        title, parts = standard[0], set(map(id, standard[1]))
        rest = [block for block in blocks if id(block) not in parts]
        if any(is_legal(block.text) for block in rest[:_FRONT_BLOCKS]):
            rest = without_legal_sections(without_cover(rest, in_standard=True))
        return title, rest if any(block.text for block in rest) else list(blocks)
    declared = "" if _FILE_NAME.match(declared) else declared
    # A numbered heading further down belongs to a section, even to the only one.
    candidates = [b for b in opening if b is blocks[0] or not _NUMBERED.match(b.text)]
    top = max(named or candidates, key=lambda block: block.prominence, default=None)
    if top is None or all(block is top or block is PAGE_BREAK for block in blocks):
        return declared, list(blocks)
    if is_letter(top.text) and not named:
        return declared, list(blocks)
    has_peers = any(b.prominence >= top.prominence and b is not top for b in blocks)
    if not named and has_peers:
        is_first = top is blocks[0] and top.kind is Kind.PARAGRAPH
        if declared or _NUMBERED.match(top.text) or not (top.prominence or is_first):
            return declared, list(blocks)
    return top.text, [block for block in blocks if block is not top]


def without_cover(blocks: Sequence[Block], in_standard: bool = False) -> list[Block]:
    """Return the blocks without a cover's publisher, date, release and legal notices.

    A sparse first page is not enough. A cover comes before the contents, or has a legal notice
    and, unless it is a standard's, no prose.
    """
    front = blocks[:_FRONT_BLOCKS]
    breaks = [at for at, block in enumerate(front) if block is PAGE_BREAK]
    contents = next((at for at, b in enumerate(front) if section_named(b.text) == "contents"), None)
    if contents is not None and sum(at < contents for at in breaks) > _FRONT_PAGES:
        contents = None
    if contents is not None:
        end = contents
    elif in_standard:
        end = next((at for at, b in enumerate(front) if _opens_body(b)), len(front))
        end = min([end, *breaks[1:2]])
    else:
        end = max(breaks[:2], default=0)
    pages = [list(page) for _, page in groupby(blocks[:end], key=lambda b: b is PAGE_BREAK)]
    kept: list[Block] = []
    for at, page in enumerate(pages):
        is_cover = contents is not None and at + 1 < len(pages)
        kept += _uncovered(page, is_cover, in_standard, contents is not None or in_standard)
    return [*kept, *blocks[end:]]


def _opens_body(block: Block) -> bool:
    return is_content_heading(block.text) and bool(block.prominence or _NUMBERED.match(block.text))


def _uncovered(page: list[Block], is_cover: bool, in_standard: bool, is_front: bool) -> list[Block]:
    notices = notices_on(page, in_standard)
    others = [
        block
        for block, is_notice in zip(page, notices, strict=True)
        if not is_notice or block.kind is Kind.ROW
    ]
    start = next((at for at, block in enumerate(others) if _opens_text(block)), len(others))
    if not (is_cover or any(notices)) or (start < len(others) and not is_front):
        return page
    if 0 < start < len(others) and others[start - 1].prominence:
        start -= 1
    labels = others[:start]
    if sum(word_count(block.text) for block in labels) > _COVER_WORDS:
        return others
    if in_standard and any(notices):  # the rest of such a page names the publisher
        return [block for block in labels if block.kind is Kind.ROW] + others[start:]
    said = [b for b in labels if b.prominence or b.kind is Kind.ROW or not is_imprint(b.text)]
    if sum(not block.prominence for block in said) > sum(notices) + len(labels) - len(said):
        return others  # a flyer or a slide, whose date is part of what it says
    return [replace(block, prominence=0) for block in said] + others[start:]


def _opens_text(block: Block) -> bool:
    return bool(
        _is_running_text(block)
        or block.kind is Kind.CODE
        or is_content_heading(block.text)
        or section_named(block.text)
    )


def _is_running_text(block: Block) -> bool:
    """A long title is none; a sentence is, even in large type."""
    return is_prose(block.text) and (not block.prominence or block.text.endswith((".", "。")))


def _opening(blocks: Sequence[Block], declared: str) -> list[Block]:
    """Return the blocks that could be the title: those before any page break, section or prose.

    A banner may stand above a title, which must then be large or declared, or it heads a section.
    """
    opening: list[Block] = []
    follows_prose = False
    for block in blocks[:40]:
        text, section = block.text, section_named(block.text)
        is_changelog = section == "history" and block is blocks[0]
        if (opening and block is PAGE_BREAK) or (section and not is_changelog):
            break
        if _is_running_text(block):
            if any(earlier.prominence for earlier in opening):
                break
            follows_prose = True
        elif follows_prose and not (block.prominence > _SECTION_HEADING or _same(text, declared)):
            if block.prominence:
                break
        elif word_count(text) and len(text) <= _LONGEST_TITLE:
            opening.append(block)
    return opening


def _same(heading: str, declared: str) -> bool:
    """A web page's declared title adds the site's name to its heading."""
    heading, declared = heading.lower(), declared.lower()
    return heading == declared or (
        heading in declared
        and heading in map(str.strip, re.split(r" [-–—:·»] |[|_]", declared)[:1])
    )
