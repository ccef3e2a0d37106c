"""Marks within a line that are not read as they stand: footnotes, drop caps and buttons."""

import re
from collections.abc import Sequence

from lxml.etree import Element

from gistmill.readers.cleaning.initials import is_initial
from gistmill.readers.cleaning.superscripts import raised
from gistmill.readers.web.tree import HEADINGS, text_of

LINE_BREAK = "\u2029"
"""Stands for <br>, since a line's end in the markup is only a space."""
GAP = "\x00"
"""Stands for the edge of a picture or a control, which parts words but needs no space otherwise."""

_BOXES = frozenset({"img", "input", "label", "button", "object", "embed", "meter", "progress"})
_GAP_BEFORE_WORD = re.compile(rf"(?<=[\w.,:;!?)]){GAP}+(?=\w)")
_RAISED_STYLE = re.compile(r"vertical-align:\s*super")
_DROP_CAP = re.compile(r"(?i)drop[-_]?cap|lettrine")
# What a link within the page shows when it leads to a footnote, back from one, or to a heading.
_ANCHOR_MARK = re.compile(r"\[\w{1,4}\]|[¶#§↩↑^🔗]\W?")
_NUMBER = re.compile(r"\W?\d{1,3}\W?")


def written_for(element: Element, line: Sequence[str]) -> str | None:
    """Return what to write for an element after the pieces of a line, or None to read its text."""
    match element.tag:
        case "br":
            return LINE_BREAK
        case "title":
            return ""
        case "button" if not _is_question(element):
            return ""
        case "a" if _is_anchor_mark(element):
            return ""
        case "img" if _is_initial_picture(element):
            return str(element.get("alt"))
        case "sup":
            return _superscript(element, line)
        case "span" if _RAISED_STYLE.search(element.get("style", "")):
            return _superscript(element, line)
    return None


def is_box(element: Element) -> bool:
    """Return whether it is a picture, a control or a site's own kind of element."""
    return element.tag in _BOXES or "-" in str(element.tag)


def with_gaps_written(text: str) -> str:
    """A gap between words is written as a line's end is: as a space, but not in Chinese."""
    return _GAP_BEFORE_WORD.sub("\n", text).replace(GAP, "") if GAP in text else text


def is_drop_cap(element: Element) -> bool:
    """Return whether a block is marked as holding the first letter of the next paragraph."""
    marks = f"{element.get('class', '')} {element.get('style', '')}"
    return _DROP_CAP.search(marks) is not None and is_initial(text_of(element).strip())


def _is_initial_picture(image: Element) -> bool:
    letter = image.get("alt", "")
    return is_initial(letter) and letter.isupper() and (image.tail or "")[:1].isalpha()


def _superscript(element: Element, line: Sequence[str]) -> str:
    if any(map(_is_anchor_mark, element.iter("a"))):
        return ""
    return raised("".join(line[-8:]).rpartition(LINE_BREAK)[2].replace(GAP, ""), text_of(element))


def _is_anchor_mark(link: Element) -> bool:
    if "#" not in link.get("href", ""):
        return False
    text = text_of(link).strip()
    if _NUMBER.fullmatch(text) and link.xpath("boolean(sup or parent::sup)"):
        return True
    return _ANCHOR_MARK.fullmatch(text) is not None


def _is_question(button: Element) -> bool:
    """Return whether a button is the heading of a part that it unfolds."""
    text, parent = text_of(button).strip(), button.getparent()
    if parent is not None and parent.tag in (*HEADINGS, "dt") and len(parent) == 1:
        return text == text_of(parent).strip()
    return text.endswith(("?", "？"))
