"""The text of a paragraph as Word shows it, from the runs that it is stored in."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import is_statement
from gistmill.readers.cleaning.superscripts import Run, text_of
from gistmill.readers.prose.word.package import LOCAL_NAMES, attribute
from gistmill.readers.prose.word.styles import Style, Styles

_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "cr": "\n", "br": "\n"}
_OF_A_RUN = {"rStyle", "vanish", "vertAlign", "position", "sz", "b", "rFonts"}
_OF_THE_PARAGRAPH = {
    "pStyle", "outlineLvl", "numId", "ilvl", "ind", "framePr", "pageBreakBefore", "sectPr",
    "del", "moveFrom",
}  # fmt: skip
_HAS_OWN_PROPERTIES = {"r", "sdt", "ctrlPr"}
_HIDE_OR_RAISE = {"rStyle", "vanish", "vertAlign", "position"}
_KNOWN = {"t", "instrText", "fldChar", *_CHARACTERS}
_KNOWN |= _OF_A_RUN | _OF_THE_PARAGRAPH | _HAS_OWN_PROPERTIES
# The older way to write a phonetic guide is a field, which holds the guided text too.
_GUIDE_FIELD = re.compile(r"(?s)\s*EQ [^(]*\\o\\a\w\(\\s\\(?:up|do) ?\d+\([^)]*\)[,;](.*)\)")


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
        runs: list[Run] = []
        for is_label, group in groupby(self._shown(style, styles), key=itemgetter(0)):
            own = [run for _, run in group]
            if not is_label or is_statement("".join(run.text for run in own)):
                runs += own
        return text_of(runs)

    def _shown(self, paragraph: Style, styles: Styles) -> Iterator[tuple[bool, Run]]:
        """Yield each run that is not hidden, after whether it is in a label's style."""
        paragraph = paragraph._replace(is_label=False)
        for text, own in self.pieces:
            style = styles.of_run(paragraph, own.values())
            if text and not style.is_hidden:
                is_break = text in "\n\f"
                is_raised = (style.is_raised or style.is_lifted) and not is_break
                yield style.is_label and not is_break, Run(text, is_raised)
