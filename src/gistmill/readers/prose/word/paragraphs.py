"""Tells what a paragraph is: a heading, code, an entry of the contents, or text."""

import re

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import (
    PAGE_BREAK,
    Block,
    Kind,
    ends_sentence,
    heading_prominence,
    is_prose,
    is_statement,
)
from gistmill.readers.prose.word.numbering import Numbering
from gistmill.readers.prose.word.package import attribute, is_on, number
from gistmill.readers.prose.word.runs import Runs
from gistmill.readers.prose.word.styles import BODY_LEVEL, Style, Styles, with_property

_OWN_PROPERTIES = ("outlineLvl", "numId", "ilvl")
_CLAUSE_NUMBER = re.compile(r"\w+\.\d")
_TYPED_NUMBER = re.compile(
    r"\d{1,2}(?:\.\d{1,2})*\.?\s+[^\W\d]|[一二三四五六七八九十]+、|第.{1,4}[章节]"
)
_LARGE_POINTS = 17  # Chinese official documents set their body in 16
_LONGEST_HEADING = 300
_TWIPS_OF_A_SPACE = 120
_DEEPEST_INDENT = 80


class Paragraphs:
    """Takes a document's paragraphs in their order."""

    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles = styles
        self._numbering = numbering
        self._drop_cap = ""  # Word keeps it in a paragraph before the one that it begins

    def blocks(self, paragraph: Element) -> list[Block]:
        runs = Runs(paragraph)
        found = runs.properties
        style_id = attribute(found.get("pStyle"))
        style = self._styles[style_id]
        for name in _OWN_PROPERTIES:
            if name in found:
                style = with_property(style, found[name])
        text = self._drop_cap + runs.text(style, self._styles)
        is_drop_cap = attribute(found.get("framePr"), "dropCap") in ("drop", "margin")
        self._drop_cap = text if is_drop_cap else ""

        starts_page = "pageBreakBefore" in found and is_on(found["pageBreakBefore"])
        blocks = [PAGE_BREAK] * starts_page
        if is_drop_cap:
            return blocks
        is_counted = style.list_id and (text or _is_blank(runs))
        label = self._numbering.next_label(style, style_id) if is_counted else ""
        for at, page in enumerate(text.split("\f")):
            blocks += [PAGE_BREAK] * bool(at)
            if page.strip():
                blocks += self._styled(page, label, runs, style)
                label = ""
        return blocks + [PAGE_BREAK] * ("sectPr" in found)

    def _styled(self, text: str, label: str, runs: Runs, style: Style) -> list[Block]:
        if style.is_contents:
            entry, _, page = text.strip().rpartition("\t")
            return [Block(f"{entry} .... {page}")] if entry and page.isalnum() else []
        if style.is_label and not is_statement(text):
            return []
        numbered = f"{label} {text.strip()}" if label else text.strip()
        if style.level < BODY_LEVEL and len(text) < _LONGEST_HEADING:
            return [Block(numbered, prominence=heading_prominence(style.level))]
        # The longest run stands for the paragraph: the first may be an initial or a bullet.
        _, own = max(runs.pieces, key=lambda piece: len(piece[0]), default=("", []))
        look = self._styles.of_run(style, own)
        if style.is_code or look.is_code:
            looks = [self._styles.of_run(style, own) for text, own in runs.pieces if text.strip()]
            if (any if style.is_code else all)(own.is_code for own in looks):
                indent = number(runs.properties.get("ind"), "left") // _TWIPS_OF_A_SPACE
                return [Block(" " * min(indent, _DEEPEST_INDENT) + text.rstrip(), Kind.CODE)]
        if prominence := _prominence_by_look(numbered, look):
            return [Block(numbered, prominence=prominence)]
        text = numbered if label and _CLAUSE_NUMBER.match(label) else text
        return [Block(line) for line in map(str.strip, text.split("\n")) if line]


def _is_blank(runs: Runs) -> bool:
    """An empty paragraph shows a number, but one that is hidden or deleted has none."""
    return not (runs.pieces or "del" in runs.properties or "moveFrom" in runs.properties)


def _prominence_by_look(text: str, look: Style) -> float:
    """Return the prominence of a heading that was made by hand: large, or bold and numbered."""
    if len(text) >= _LONGEST_HEADING:
        return 0
    if look.points >= _LARGE_POINTS:
        return 0 if text.endswith((".", "。")) and is_prose(text) else look.points
    if look.is_bold and _TYPED_NUMBER.match(text) and not (ends_sentence(text) or is_prose(text)):
        return heading_prominence(BODY_LEVEL)
    return 0
