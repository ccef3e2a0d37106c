"""How much text, linked text and running text each element of a page holds, and what is prose."""

from collections.abc import Iterable
from dataclasses import dataclass

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import is_prose
from gistmill.readers.web.tree import BLOCKS, HEADINGS, text_of

SHORTEST_ARTICLE = 700
_SHORTEST_PARAGRAPH = 80


@dataclass(slots=True)
class Size:
    """In bytes of UTF-8, by which an ideograph counts for about the letters that it replaces."""

    text: int = 0
    linked: int = 0
    links: int = 0
    running: int = 0
    """The text outside links, in paragraphs that are too long for labels."""
    inline: int = 0
    """The text outside links that belongs to a block further up."""

    @property
    def unlinked(self) -> int:
        return self.text - self.linked

    def add(self, other: Size, sign: int = 1) -> None:
        self.text += sign * other.text
        self.linked += sign * other.linked
        self.links += sign * other.links
        self.running += sign * other.running


class Sizes:
    """The sizes of a tree's elements, kept up to date as some are left out."""

    def __init__(self, root: Element) -> None:
        self.left_out: set[Element] = set()
        self._sizes = {element: Size() for element in reversed(list(root.iter()))}
        for element, size in self._sizes.items():  # children come before their parents
            _complete(size, element)
            tail = _length(element.tail)
            if (size.text or tail) and (parent := element.getparent()) is not None:
                above = self._sizes[parent]
                above.add(size)
                above.text += tail
                above.inline += size.inline + tail

    def __getitem__(self, element: Element) -> Size:
        return self._sizes[element]

    def leave_out(self, elements: Iterable[Element]) -> None:
        for element in elements:
            self.left_out.add(element)
            size, self._sizes[element] = self._sizes[element], Size()
            for ancestor in element.iterancestors():
                self._sizes[ancestor].add(size, -1)

    def is_left_out(self, element: Element) -> bool:
        return element in self.left_out or not self.left_out.isdisjoint(element.iterancestors())

    def before(self, element: Element) -> Size:
        """Return the size of all the elements that end before this one."""
        total = Size()
        for above in [element, *element.iterancestors()]:
            for earlier in above.itersiblings(preceding=True):
                total.add(self[earlier])
        return total

    def children(self, element: Element) -> list[Element]:
        """Return the children that have text."""
        return [child for child in element if self._sizes[child].text]


def _complete(size: Size, element: Element) -> None:
    tag = element.tag
    own = 0 if tag == "title" else _length(element.text)
    size.text += own
    size.inline += own
    if tag == "a" and size.text and element.get("href") is not None:
        size.linked, size.links, size.running, size.inline = size.text, 1, 0, 0
    elif tag in BLOCKS:
        size.running += size.inline if size.inline >= _SHORTEST_PARAGRAPH else 0
        size.inline = 0


def _length(text: str | None) -> int:
    """Return the length without the markup's indents."""
    if not text or text.isspace():
        return 0
    return len((" ".join(text.split()) if "\n" in text else text.strip()).encode())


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
