"""Web pages, without their navigation."""

import re
from collections.abc import Callable
from functools import lru_cache

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import Block, Kind, heading_prominence, is_prose, table_row
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.cleaning.hyphens import hyphen_mender
from gistmill.readers.cleaning.lines import joined
from gistmill.readers.document import Content, Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.prose.plain import text_blocks
from gistmill.readers.settings import InputSettings

_UNREAD = (
    "title", "script", "style", "noscript", "template", "svg", "math", "button", "select",
    "textarea", "rt", "figcaption", "caption",
)  # fmt: skip
_BLOCKS = {
    "html", "body", "main", "article", "section", "header", "footer", "aside", "nav", "div", "p",
    "blockquote", "center", "address", "form", "fieldset", "details", "summary", "figure", "hr",
    "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "pre",
    "h1", "h2", "h3", "h4", "h5", "h6",
}  # fmt: skip
_HEADINGS = {f"h{level}": heading_prominence(level) for level in range(1, 7)}
_FURNITURE = re.compile(
    r"(?i)(?<![^\s_-])(?:nav|navbar|navigation|navheader|navfooter|menu|sidebar|footer|contentinfo"
    r"|banner|breadcrumbs?|cookies?|toc|toctree|headerlink|editsection|share|advert\w*|ads?|related"
    r"|pagination|skip|caption)(?![^\s_-])"
)
_HIDDEN = re.compile(r"display:\s*none")


def extract(entry: Entry, settings: InputSettings) -> Content:
    root = parse(entry.text(settings))
    title = root.findtext("head/title") or ""
    return compose(html_blocks(root), title)


def parse(markup: str) -> Element:
    """Return the tree of a page or of a fragment, however broken."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise Unreadable("nests its tags too deeply to be read whole. Save it as PDF or text.")
    return Element("html") if root is None else root


def html_blocks(root: Element) -> list[Block]:
    """Return the blocks of the page's main content."""
    etree.strip_elements(root, *_UNREAD, with_tail=False)
    text = _text(root)
    marked = root.xpath("//main | //*[@role='main']") or root.findall(".//article")
    main = marked[0] if len(marked) == 1 and 5 * len(_text(marked[0])) > len(text) else root
    return _Reader(len(_text(main)), hyphen_mender(text)).blocks(main)


def _text(element: Element) -> str:
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _is_named_furniture(element: Element) -> bool:
    names = element.get("class", "")
    if element.tag in ("nav", "footer"):
        return True
    if element.tag == "aside" and next(element.iterancestors("article", "section"), None) is None:
        return "note" not in names
    if not element.attrib or names == "section":
        return False
    if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
        return True
    # The ids of other elements are made of their headings' words.
    own_id = element.get("id", "") if element.tag in ("div", "ul", "table") else ""
    return _names_furniture(f"{names} {element.get('role', '')} {own_id}")


@lru_cache(maxsize=1024)
def _names_furniture(names: str) -> bool:
    return _FURNITURE.search(names) is not None


class _Reader:
    """Walks the tree, gathering inline text until a block's edge ends it."""

    def __init__(self, length: int, mend: Callable[[str, str], str]) -> None:
        self._length = length
        self._mend = mend
        self._pieces: list[str] = []
        self._linked = 0
        self._open: list[list[Block]] = [[]]
        self._cells: list[list[list[Block]]] = [[]]
        self._prominence = 0.0

    def blocks(self, main: Element) -> list[Block]:
        walk = etree.iterwalk(main, events=("start", "end"))
        skipped = None
        for event, element in walk:
            if event == "end":
                if element is not skipped:
                    self._leave(element)
                if element is not main:
                    self._pieces.append(element.tail or "")
            elif self._is_furniture(element) or self._read_whole(element):
                walk.skip_subtree()
                skipped = element
            else:
                self._enter(element)
        return self._open[0]

    def _is_furniture(self, element: Element) -> bool:
        """What holds half of the page is its content, whatever it is called."""
        return _is_named_furniture(element) and 2 * len(_text(element)) < self._length

    def _read_whole(self, element: Element) -> bool:
        if element.tag != "pre":
            return False
        self._end_block()
        text = _text(element)
        if 2 * len(text) > self._length:  # a mail or a standard, published as it was typed
            self._open[-1] += text_blocks(text)
        elif text.strip():
            self._open[-1].append(Block(text.strip(), Kind.CODE))
        return True

    def _enter(self, element: Element) -> None:
        tag = element.tag
        if tag in _BLOCKS:
            self._end_block()
            self._prominence = _HEADINGS.get(tag, self._prominence)
            if tag == "tr":
                self._cells.append([])
            if tag in ("tr", "td", "th", "dd"):
                self._open.append([])
        elif tag == "br":
            self._pieces.append("\u2029")
        elif tag == "a" and "href" in element.attrib:
            self._linked += len(_text(element).strip())
        self._pieces.append(element.text or "")

    def _leave(self, element: Element) -> None:
        tag = element.tag
        if tag not in _BLOCKS:
            return
        self._end_block(is_item=tag in ("li", "td", "div"))
        if tag in _HEADINGS:
            self._prominence = 0
        elif tag == "tr":
            stray = self._open.pop()
            self._open[-1] += stray + table_row(self._cells.pop())
        elif tag in ("td", "th") and len(self._cells) > 1:
            self._cells[-1].append(self._open.pop())
        elif tag in ("td", "th", "dd"):
            # A term and its definition make a row, as in a list of abbreviations.
            definition, blocks = self._open.pop(), self._open[-1]
            is_pair = len(definition) == 1 and getattr(element.getprevious(), "tag", "") == "dt"
            if is_pair and blocks:
                definition = table_row([[blocks.pop()], definition])
            blocks += definition

    def _end_block(self, is_item: bool = False) -> None:
        text, linked = "".join(self._pieces).strip(), self._linked
        self._pieces, self._linked = [], 0
        if not text or (is_item and linked > 0.8 * len(text) and not is_prose(text)):
            return
        for part in [text.replace("\u2029", "\n")] if self._prominence else text.split("\u2029"):
            lines = filter(None, (" ".join(line.split()) for line in part.split("\n")))
            if paragraph := joined(lines, self._mend):
                self._open[-1].append(Block(paragraph, prominence=self._prominence))
