"""Plain text. It keeps the file's own offsets, unless it is laid out like a printed document."""

import re

from gistmill.readers.cleaning.blocks import Block, is_prose, word_count
from gistmill.readers.cleaning.compose import compose, page_blocks
from gistmill.readers.cleaning.hyphens import hyphen_mender
from gistmill.readers.cleaning.lines import Line, Page
from gistmill.readers.cleaning.sections import section_named
from gistmill.readers.document import Content
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings

_FIRST_LINE = re.compile(r"\s*(\S.{0,150})\n(?:[=*~#-]{3,})?[ \t]*\n\s*\S")
_SPLIT = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\n[ \t]*([^\W\d_][\w-]*\S*)")
_SHORT_LINE = re.compile(r"\n[ \t]*([^\sa-zа-я].{1,50})(?=\n)")
_WRAPPED_CHINESE = re.compile(r"[，。][^\n，。]{0,60}[\u4e00-\u9fff]\n *[\u4e00-\u9fff]")
_RULE = re.compile(r"[-=~^*_#+|─━═\s]+")


def extract(entry: Entry, settings: InputSettings) -> Content:
    text = entry.text(settings)
    if _is_typeset(text):
        return compose(text_blocks(text))
    first = _FIRST_LINE.match(text)
    is_title = (
        first and word_count(first[1]) and not (is_prose(first[1]) or first[1][-1] in ",:，：")
    )
    return Content(first[1].strip() if first and is_title else "", _with_whole_words(text))


def text_blocks(text: str) -> list[Block]:
    """Return the paragraphs of a hard-wrapped text."""
    return page_blocks([_lines(page) for page in text.split("\f")])


def _is_typeset(text: str) -> bool:
    """Return whether the text has pages, a specification's sections, or wrapped Chinese."""
    if "\f" in text.strip():
        return True
    if not text.isascii() and len(_WRAPPED_CHINESE.findall(text)) > 2 + len(text) / 400:
        return True
    return any(map(section_named, _SHORT_LINE.findall(f"\n{text}")))


def _lines(page: str) -> Page:
    """Place lines on a grid of half-em columns, where an ideograph takes two."""
    lines = []
    for number, line in enumerate(page.split("\n")):
        if line and not _RULE.fullmatch(line):
            text = line.strip()
            left = len(line[: line.index(text[0])].expandtabs())
            width = len(text.encode("gb2312", "replace")) if max(text) >= "\u3000" else len(text)
            lines.append(Line(text, left, left + width, 2 * number, 2))
    return lines


def _with_whole_words(text: str) -> str:
    """Rejoin split words, padding each so that every other character keeps its place."""
    mend = hyphen_mender(text)

    def rejoin(split: re.Match[str]) -> str:
        head = text[max(split.start() - 40, 0) : split.start() + 1]
        return mend(head, split[1])[len(head) - 1 :].ljust(len(split[0]))

    return _SPLIT.sub(rejoin, text)
