"""Tells the parts of a page that are written to be read from those made of labels and links."""

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.web.sizes import Sizes
from gistmill.readers.web.tree import HEADINGS, text_of


def has_heading(element: Element) -> bool:
    return next(element.iter(*HEADINGS), None) is not None


def prose_share(element: Element, sizes: Sizes) -> float:
    """Return how much of the text outside the headings is in sentences or long paragraphs."""
    size, headings = sizes[element], [sizes[heading] for heading in element.iter(*HEADINGS)]
    running = size.running - sum(heading.running for heading in headings)
    short = (p for p in element.iter("p", "li") if not sizes[p].running)
    sentences = sum(sizes[p].unlinked for p in short if is_prose(text_of(p).strip()))
    return (running + sentences) / max(size.text - sum(heading.text for heading in headings), 1)


def is_text(element: Element, sizes: Sizes) -> bool:
    size = sizes[element]
    return 5 * size.linked <= size.text and prose_share(element, sizes) > 0.6


def is_section(element: Element, sizes: Sizes) -> bool:
    """Return whether it is a heading with prose of its own."""
    return has_heading(element) and is_text(element, sizes)
