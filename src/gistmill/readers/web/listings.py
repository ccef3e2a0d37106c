"""Preformatted text: code, or prose that was published as it was typed."""

import re

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import Block, Kind, ends_sentence
from gistmill.readers.cleaning.listings import is_plain_prose
from gistmill.readers.prose.plain import text_blocks
from gistmill.readers.web.tree import BLOCKS

_NAMED_CODE = re.compile(r"(?i)code|lang|highlight|listing|syntax|source|brush")
_LINE_NUMBERS = re.compile(r"(?i)line-?nos?\b|line-?number\b|\bgutter\b")
_EMPTY_LINE = re.compile(r"\n\s*\n")
_WORDS_IN_A_ROW = re.compile(r"(?<!\S)(?:[^\W\d_]+[,;:]? ){4}|[\u4e00-\u9fff]{5}")


def is_preformatted(element: Element) -> bool:
    if element.tag == "code":
        return next(element.iter("br", "div"), None) is not None
    return element.tag in ("pre", "xmp", "listing", "plaintext")


def preformatted_blocks(element: Element) -> list[Block]:
    text = _lines_of(element)
    if not text.strip():
        return []
    if _is_typed_prose(text, _is_marked_as_code(element)):
        return text_blocks(text)
    return [Block(text.strip("\n"), Kind.CODE, is_verbatim="\n" in text.strip())]


def _lines_of(preformatted: Element) -> str:
    pieces = []
    for event, element in etree.iterwalk(preformatted, events=("start", "end")):
        if element.tag == "br" or (element.tag in BLOCKS and element is not preformatted):
            pieces.append("\n" if event == "end" else "")
        if event == "start" and not _is_line_numbers(element):
            pieces.append(element.text or "")
        elif event == "end" and element is not preformatted:
            pieces.append(element.tail or "")
    return "".join(pieces).replace("\xa0", " ")


def _is_line_numbers(element: Element) -> bool:
    is_digits = "".join((element.text or "").split()).isdigit()
    return is_digits and _LINE_NUMBERS.search(_classes(element)) is not None


def _is_marked_as_code(element: Element) -> bool:
    has_code = next(element.iter("code"), None) is not None
    return has_code or _NAMED_CODE.search(_classes(element)) is not None


def _classes(element: Element) -> str:
    parent = element.getparent()
    return f"{element.get('class', '')} {'' if parent is None else parent.get('class', '')}"


def _is_typed_prose(text: str, is_marked_as_code: bool) -> bool:
    """It takes sentences to overrule the markup. Without markup, lines of plain words will do."""
    is_plain = is_plain_prose(text.strip())
    parts = (part.strip() for part in _EMPTY_LINE.split(text))
    sentences = sum(len(part) for part in parts if ends_sentence(part) and is_plain_prose(part))
    if is_marked_as_code:
        return is_plain and 3 * sentences > len(text)
    wordy = sum(len(line) for line in text.split("\n") if _WORDS_IN_A_ROW.search(line))
    return 3 * sentences > len(text) or (is_plain and 2 * wordy > len(text))
