"""The text of a paragraph as Word shows it, from the runs that it is stored in."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import is_statement
from gistmill.readers.cleaning.superscripts import raised
from gistmill.readers.prose.word.package import LOCAL_NAMES, attribute
from gistmill.readers.prose.word.styles import Style, Styles

_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "cr": "\n", "br": "\n"}
_OF_A_RUN = {"rStyle", "vanish", "vertAlign", "sz", "b", "rFonts"}
_OF_THE_PARAGRAPH = {
    "pStyle", "outlineLvl", "numId", "ilvl", "ind", "framePr", "pageBreakBefore", "sectPr",
    "del", "moveFrom",
}  # fmt: skip
_HAS_OWN_PROPERTIES = {"r", "sdt", "ctrlPr"}
_HIDE_OR_RAISE = {"rStyle", "vanish", "vertAlign"}
_KNOWN = {"t", "instrText", "fldChar", *_CHARACTERS}
_KNOWN |= _OF_A_RUN | _OF_THE_PARAGRAPH | _HAS_OWN_PROPERTIES
# The older way to write a phonetic guide is a field, which holds the guided text too.
_GUIDE_FIELD = re.compile(r"(?s)\s*EQ [^(]*\\o\\a\w\(\\s\\(?:up|do) ?\d+\([^)]*\)[,;](.*)\)")
_LOOK_BACK = 40


class Runs:
    """Gathered in one pass, since a call into lxml costs as much as a short run."""

    def __init__(self, paragraph: Element) -> None:
        self.properties: dict[str, Element] = {}
        """The paragraph's, by their names."""
        self.pieces: list[tuple[str, dict[str, Element]]] = []
        """Each piece of text, with the properties of its run."""
        self.is_plain = True
        """Whether no run can be hidden or raised, unless the whole paragraph is."""
        own: dict[str, Element] = {}
        instruction: list[str] = []
        for element in paragraph.iter():
            if (name := LOCAL_NAMES[element.tag]) not in _KNOWN:
                continue
            if name in _HAS_OWN_PROPERTIES:
                own = {}
            elif name == "t":
                self.pieces.append((element.text or "", own))
            elif name in _OF_A_RUN:
                own[name] = element
                self.is_plain = self.is_plain and name not in _HIDE_OR_RAISE
            elif name in _OF_THE_PARAGRAPH:
                self.properties[name] = element
            elif name == "instrText":
                instruction.append(element.text or "")
            elif name == "fldChar":
                if guide := _GUIDE_FIELD.match("".join(instruction)):
                    self.pieces.append((guide[1], own))
                instruction = []
            elif name != "tab" or not element.attrib:  # with attributes, it is a tab stop
                is_page = attribute(element, "type") == "page"
                self.pieces.append(("\f" if is_page else _CHARACTERS[name], own))

    def text(self, style: Style, styles: Styles) -> str:
        """Return the text without what is hidden, prompts, and the marks of footnotes."""
        if self.is_plain:
            return "" if style.is_hidden else "".join([text for text, _ in self.pieces])
        written, before = [], ""
        for kind, group in groupby(self._shown(style, styles), key=itemgetter(0)):
            text = "".join(piece for _, piece in group)
            if kind == "raised":
                text = raised(before, text)
            if kind != "label" or is_statement(text):
                written.append(text)
                before = (before + text)[-_LOOK_BACK:]
        return "".join(written)

    def _shown(self, paragraph: Style, styles: Styles) -> Iterator[tuple[str, str]]:
        paragraph = paragraph._replace(is_label=False)
        for text, own in self.pieces:
            style = styles.of_run(paragraph, own.values())
            if not style.is_hidden:
                kind = "raised" if style.is_raised else "label" if style.is_label else "plain"
                yield ("plain" if text in "\n\f" else kind), text
