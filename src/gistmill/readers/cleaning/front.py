"""A document's beginning: its title, and the cover pages that carry it."""

import re
from collections.abc import Sequence
from itertools import groupby

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind, is_prose, word_count
from gistmill.readers.cleaning.sections import section_named

_FRONT_BLOCKS = 150
_FRONT_PAGES = 4
_COVER_WORDS = 150
_LONGEST_TITLE = 250
_NOTICE = re.compile(
    r"(?i)©|\bcopyright (?:\(c\)|\d|notif)|rights reserved|be reproduced|(?:no|any) liability"
    r"|trade ?marks? (?:of|regist)|permission is granted|without (?:any )?warranty"
    r"|版权所有|保留(?:所有|一切)权利|未经.{0,20}(?:许可|授权)|права защищены"
    r"|без (?:письменного )?разрешения|^the present document has"
)
_FILE_NAME = re.compile(r"(?i)microsoft \w+ - |untitled|(word )?document\d*$|.*\.[a-z]{3,4}$")
_NUMBERED = re.compile(r"\d{1,2}(\.\d+)*\.?\s")


def take_title(blocks: Sequence[Block], declared: str) -> tuple[str, list[Block]]:
    """Return the title, and the other blocks.

    The title is the opening's most prominent heading, or else the one in the file's properties,
    or else a first line that is no sentence.
    """
    declared = "" if _FILE_NAME.match(declared) else " ".join(declared.split())
    opening = _opening(blocks)
    named = [block for block in opening if _same(block.text, declared)]
    top = max(named or opening, key=lambda block: block.prominence, default=None)
    if top is None or all(block is top or block is PAGE_BREAK for block in blocks):
        return declared, list(blocks)
    has_peers = any(b.prominence >= top.prominence and b is not top for b in blocks)
    if not named and has_peers:
        is_first = top is blocks[0] and top.kind is Kind.PARAGRAPH
        if declared or _NUMBERED.match(top.text) or not (top.prominence or is_first):
            return declared, list(blocks)
    return top.text, [block for block in blocks if block is not top]


def without_cover(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks without the labels and legal notices of a cover. Its prose stays."""
    front = blocks[:_FRONT_BLOCKS]
    breaks = [at for at, block in enumerate(front) if block is PAGE_BREAK]
    contents = next((at for at, b in enumerate(front) if section_named(b.text) == "contents"), None)
    before_contents = contents is not None and sum(at < contents for at in breaks) <= _FRONT_PAGES
    end = (contents if before_contents else next(iter(breaks), 0)) or 0
    kept = []
    for _, group in groupby(blocks[:end], key=lambda block: block is PAGE_BREAK):
        page = list(group)
        kept += _uncovered(page, before_contents)
    lost = _length(blocks[:end]) - _length(kept) - _length(_notices(blocks[:end]))
    if not before_contents and _length(blocks[end:]) < 2 * lost:
        return list(blocks)
    return [*kept, *blocks[end:]]


def _uncovered(page: list[Block], before_contents: bool) -> list[Block]:
    notices = _notices(page)
    others = [block for block in page if block not in notices]
    prose = [block for block in others if _is_running_text(block)]
    labels = [block for block in others if block not in prose]
    if sum(word_count(block.text) for block in labels) > _COVER_WORDS:
        return page
    if any(section_named(block.text) for block in labels):
        return others
    if _length(prose) < _length(labels + notices):
        return prose
    return others[others.index(prose[0]) :] if before_contents and prose else page


def _is_running_text(block: Block) -> bool:
    """A long title is none; a sentence is, even in large type."""
    return is_prose(block.text) and (not block.prominence or block.text.endswith((".", "。")))


def _notices(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if len(block.text) < 1000 and _NOTICE.search(block.text)]


def _length(blocks: Sequence[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _opening(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks that could be the title: those before any page break, section or prose."""
    opening: list[Block] = []
    for block in blocks[:40]:
        section = section_named(block.text)
        is_changelog = section == "history" and block is blocks[0]
        if (opening and block is PAGE_BREAK) or (section and not is_changelog):
            break
        if _is_running_text(block):
            if any(earlier.prominence for earlier in opening):
                break
        elif word_count(block.text) and len(block.text) <= _LONGEST_TITLE:
            opening.append(block)
    return opening


def _same(heading: str, declared: str) -> bool:
    """A web page's declared title adds the site's name to its heading."""
    heading, declared = heading.lower(), declared.lower()
    return heading == declared or (
        heading in declared
        and heading in map(str.strip, re.split(r" [-–—:·»] |[|_]", declared)[:1])
    )
