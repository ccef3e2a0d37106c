"""Tells what a paragraph is: a heading, code, an entry of the contents, or text."""

import re

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import (
    LONGEST_HEADING,
    PAGE_BREAK,
    Block,
    Kind,
    ends_sentence,
    heading_prominence,
    is_prose,
    is_statement,
    type_prominence,
)
from gistmill.readers.prose.word.numbering import Numbering
from gistmill.readers.prose.word.package import attribute, is_on, number
from gistmill.readers.prose.word.runs import Runs
from gistmill.readers.prose.word.styles import BODY_LEVEL, Style, Styles, with_property

_OWN_PROPERTIES = ("outlineLvl", "numId", "ilvl", "framePr")
_CLAUSE_NUMBER = re.compile(r"\w+\.\d")
_TYPED_NUMBER = re.compile(
    r"\d{1,2}(?:\.\d{1,2})*\.?\s+[^\W\d]|[一二三四五六七八九十]+、|第.{1,4}[章节]"
)
_LONGEST_DROP_CAP = 30
_TWIPS_OF_A_SPACE = 120
_DEEPEST_INDENT = 80


class Paragraphs:
    """Takes a document's paragraphs in their order."""

    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles = styles
        self._numbering = numbering

    def blocks(self, paragraph: Element) -> list[Block]:
        runs = Runs(paragraph)
        found = runs.properties
        style_id = attribute(found.get("pStyle"))
        style = self._styles[style_id]
        for name in _OWN_PROPERTIES:
            if name in found:
                style = with_property(style, found[name])
        text = runs.text(style, self._styles)
        starts_page = "pageBreakBefore" in found and is_on(found["pageBreakBefore"])
        blocks = [PAGE_BREAK] * starts_page
        if style.is_drop_cap and text.strip() and len(text) <= _LONGEST_DROP_CAP:
            return [*blocks, Block(text, Kind.DROP_CAP)]
        is_counted = style.list_id and (text or _is_blank(runs))
        label = self._numbering.next_label(style, style_id) if is_counted else ""
        look = self._look(runs, style)
        for at, page in enumerate(text.split("\f")):
            blocks += [PAGE_BREAK] * bool(at)
            if page.strip():
                blocks += _styled(page, label, look, runs.properties.get("ind"))
                label = ""
        return blocks + [PAGE_BREAK] * ("sectPr" in found)

    def _look(self, runs: Runs, style: Style) -> Style:
        """Return the longest run's style, since the first may be an initial or a bullet."""
        _, longest = max(runs.pieces, key=lambda piece: len(piece[0]), default=("", {}))
        look = self._styles.of_run(style, longest.values())
        if style.is_code or look.is_code:
            filled = (own.values() for text, own in runs.pieces if text.strip())
            in_code = (self._styles.of_run(style, own).is_code for own in filled)
            look = look._replace(is_code=any(in_code) if style.is_code else all(in_code))
        return look if look.is_label == style.is_label else look._replace(is_label=style.is_label)


def _styled(text: str, label: str, style: Style, indent: Element | None) -> list[Block]:
    if style.is_contents:
        entry, _, page = text.strip().rpartition("\t")
        if entry and page.isalnum():
            return [Block(f"{entry} .... {page}")]  # Word draws the dots of a leader itself
    if (style.is_contents or style.is_label) and not is_statement(text):
        return []
    numbered = f"{label} {text.strip()}" if label else text.strip()
    if style.level < BODY_LEVEL and len(text) < LONGEST_HEADING:
        return [Block(numbered, prominence=heading_prominence(style.level))]
    if style.is_code:
        spaces = min(number(indent, "left") // _TWIPS_OF_A_SPACE, _DEEPEST_INDENT)
        return [Block(" " * spaces + text.rstrip(), Kind.CODE)]
    if prominence := _prominence_by_look(numbered, style):
        return [Block(numbered, prominence=prominence)]
    text = numbered if label and _CLAUSE_NUMBER.match(label) else text
    return [Block(line) for line in map(str.strip, text.split("\n")) if line]


def _is_blank(runs: Runs) -> bool:
    """An empty paragraph shows a number, but one that is hidden or deleted has none."""
    return not (runs.pieces or "del" in runs.properties or "moveFrom" in runs.properties)


def _prominence_by_look(text: str, look: Style) -> float:
    """Return the prominence of a heading that was made by hand: large, or bold and numbered."""
    if prominence := type_prominence(text, look.points):
        return prominence
    if look.is_bold and _TYPED_NUMBER.match(text) and not (ends_sentence(text) or is_prose(text)):
        return heading_prominence(BODY_LEVEL)
    return 0
