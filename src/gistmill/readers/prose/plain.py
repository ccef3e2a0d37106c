"""Plain text. It keeps the file's own offsets, unless it is laid out like a printed document."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from gistmill.readers.cleaning.blocks import Block, is_prose, word_count
from gistmill.readers.cleaning.clauses import number_of
from gistmill.readers.cleaning.compose import compose, page_blocks
from gistmill.readers.cleaning.headings import Outline
from gistmill.readers.cleaning.hyphens import hyphen_mender
from gistmill.readers.cleaning.initials import is_letter
from gistmill.readers.cleaning.pages import Line, Page
from gistmill.readers.cleaning.plain_headings import Heading, marked_headings, plain_headings
from gistmill.readers.cleaning.sections import section_named, without_sections
from gistmill.readers.cleaning.standards import is_designation, standard_title
from gistmill.readers.document import Content, Span
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings

_FIRST_LINE = re.compile(r"\s*(\S.{0,150})\n(?:[=*~#-]{3,})?[ \t]*\n\s*\S")
_SPLIT = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\n[ \t]*([^\W\d_][\w-]*\S*)")
_SHORT_LINE = re.compile(r"\n[ \t]*([^\sa-zа-я].{1,50})(?=\n)")
_WRAPPED_CHINESE = re.compile(r"[，。][^\n，。]{0,60}[\u4e00-\u9fff]\n *[\u4e00-\u9fff]")
_RULE = re.compile(r"[-=~^*_#+|─━═\s]+")
_FEWEST_ENTRIES = 3


def extract(entry: Entry, settings: InputSettings) -> Content:
    text = entry.text(settings)
    if blocks := _typeset_blocks(text):
        return compose(blocks)
    whole = _with_whole_words(text)
    # Rejoining a split word moves a line's end, so a heading must not have had one.
    headings = [h for h in plain_headings(text) if text[h.start : h.end] == whole[h.start : h.end]]
    outline = Outline()
    spans = tuple(
        Span("heading", start, end, outline.level_of(text[start:end], prominence))
        for start, end, prominence in headings
    )
    title = _title(text, headings)
    return Content("" if is_letter(title) else title, whole, spans)


def text_blocks(text: str) -> list[Block]:
    """Return the paragraphs of a hard-wrapped text."""
    flat = text.replace("\f", "\n")
    marked = {flat.rfind("\n", 0, h.start) + 1: h for h in marked_headings(flat)}
    pages = text.split("\f")
    starts = accumulate((len(page) + 1 for page in pages), initial=0)
    return page_blocks([_lines(*page, marked) for page in zip(pages, starts, strict=False)])


def _title(text: str, headings: list[Heading]) -> str:
    if headings and not word_count(text[: min(headings[0].start, 1000)]):
        heading = text[headings[0].start : headings[0].end]
        return "" if number_of(heading) and len(headings) > 1 else heading
    first = _FIRST_LINE.match(text)
    line = first[1].strip() if first else ""
    return line if word_count(line) and not (is_prose(line) or line[-1] in ",:，：") else ""


def _typeset_blocks(text: str) -> list[Block]:
    """Return the blocks of a text that has pages, wrapped Chinese or a specification's sections."""
    is_chinese = not text.isascii() and len(_WRAPPED_CHINESE.findall(text)) > 2 + len(text) / 400
    if is_chinese or "\f" in text.strip():
        return text_blocks(text)
    first_line = text[:200].strip().partition("\n")[0].strip()
    if is_designation(first_line) and standard_title(blocks := text_blocks(text)):
        return blocks
    if not any(map(section_named, _SHORT_LINE.findall(f"\n{text}"))):
        return []
    # A section's name is not enough: entries must follow it, and they must be no sentences.
    blocks = text_blocks(text)
    gone = Counter(blocks) - Counter(without_sections(blocks))
    sentences = sum(is_prose(block.text) for block in gone)
    return blocks if len(gone) > _FEWEST_ENTRIES + 10 * sentences else []


def _lines(page: str, start: int, marked: Mapping[int, Heading]) -> Page:
    """Place lines on a grid of half-em columns, where an ideograph takes two.

    The page has its `start` in the whole text, as do the lines that are `marked` as headings.
    """
    lines = []
    for number, line in enumerate(page.split("\n")):
        if line and not _RULE.fullmatch(line):
            heading = marked.get(start)
            text = line[heading.start - start : heading.end - start] if heading else line.strip()
            left = len(line[: line.index(text[0])].expandtabs())
            width = len(text.encode("gb2312", "replace")) if max(text) >= "\u3000" else len(text)
            size = heading.prominence / 4 if heading else 2  # a marked heading counts as larger
            lines.append(Line(text, left, left + width, 2 * number, size))
        start += len(line) + 1
    return lines


def _with_whole_words(text: str) -> str:
    """Rejoin split words, padding each so that every other character keeps its place."""
    mend = hyphen_mender(text)

    def rejoin(split: re.Match[str]) -> str:
        head = text[max(split.start() - 40, 0) : split.start() + 1]
        return mend(head, split[1])[len(head) - 1 :].ljust(len(split[0]))

    return _SPLIT.sub(rejoin, text)
