"""Preformatted text: code, or prose that was published as it was typed."""

import re

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import Block, Kind, ends_sentence, is_prose
from gistmill.readers.prose.plain import text_blocks
from gistmill.readers.web.tree import BLOCKS

_NAMED_CODE = re.compile(r"(?i)code|lang|highlight|listing|syntax|source|brush")
_LINE_NUMBERS = re.compile(r"(?i)line-?nos?\b|line-?number\b|\bgutter\b")
_EMPTY_LINE = re.compile(r"\n\s*\n")
_SYMBOL = re.compile(r"[{}=_\\#$]|\w\(|;\n")


def is_preformatted(element: Element) -> bool:
    if element.tag == "code":
        return next(element.iter("br", "div"), None) is not None
    return element.tag in ("pre", "xmp", "listing", "plaintext")


def preformatted_blocks(element: Element) -> list[Block]:
    text = _lines_of(element)
    if not text.strip():
        return []
    is_code = not _is_mostly_prose(text)
    if is_code or _is_marked_as_code(element):
        return [Block(text.strip("\n"), Kind.CODE, is_verbatim=is_code and "\n" in text.strip())]
    return text_blocks(text)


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


def _is_mostly_prose(text: str) -> bool:
    parts = (part.strip() for part in _EMPTY_LINE.split(text))
    prose = (p for p in parts if ends_sentence(p) and 60 * len(_SYMBOL.findall(p)) < len(p))
    return 3 * sum(len(part) for part in prose if is_prose(part)) > len(text)
