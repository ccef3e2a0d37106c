"""Parses HTML into the tree of what a reader of it would see."""

import re

from lxml import etree
from lxml.etree import Element

from gistmill.readers.document import Unreadable

AFTER_END = "after-end"
"""The tag of an element that `parse` puts around whatever follows </body> or </html>."""
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset({
    "html", "body", "main", "article", "section", "header", "footer", "aside", "nav", "div", "p",
    "blockquote", "center", "address", "form", "fieldset", "legend", "details", "summary", "hr",
    "figure", "figcaption", "ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td",
    "th", "pre", "hgroup", "menu", "dir", "dialog", "search", AFTER_END, *HEADINGS,
})  # fmt: skip
TEXT_BLOCKS = frozenset({"p", "pre", "blockquote", "ul", "ol", "dl", "figure", *HEADINGS})
"""The blocks of which a text is made, as opposed to those that arrange a page."""

_SHOWN_AS_BOX = ("svg", "math", "select", "textarea", "iframe", "video", "audio", "canvas")
UNSEEN = ("script", "style", "template", "xml", "rt", "rp", "rtc", *_SHOWN_AS_BOX)
"""The elements whose text is not read."""

_BLOCK_STYLE = re.compile(r"(?is)(?!.*float).*display\s*:\s*(?:block|flex|grid|list-item|table)")
# A browser reads on after these tags, and libxml2 does not.
_END_OF_PAGE = re.compile(r"(?i)</(?:body|html)\s*>")
_HIDING_STYLE = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_HIDING_CLASSES = frozenset({
    "hidden", "hide", "d-none", "sr-only", "visually-hidden", "visuallyhidden",
    "screen-reader-text",
})  # fmt: skip
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_UNFOLDS = re.compile(r"(?i)until-found|answer|accordion|collaps|spoiler|faq|tab-?(?:pane|content)")
_STYLED = etree.XPath("descendant::*[@hidden or @style or @class or self::noscript]")


def parse(markup: str) -> Element:
    """Return the tree of a page or of a fragment, however broken, without its hidden text."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    markup = _END_OF_PAGE.sub(f"</{AFTER_END}><{AFTER_END}>", markup)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise Unreadable("nests its tags too deeply to be read whole. Save it as PDF or text.")
    if root is None:
        return Element("html")
    root.extend(list(root.iter(AFTER_END)))  # out of whatever was left open, such as a footer
    for box in list(root.iter(*_SHOWN_AS_BOX)):
        box.clear(keep_tail=True)
        box.tag = "img"  # it still parts the words around it
    etree.strip_elements(root, *UNSEEN, with_tail=False)
    _apply_styles(root)
    return root


def text_of(element: Element) -> str:
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _apply_styles(root: Element) -> None:
    length = len(text_of(root))
    controlled = set(root.xpath("//@aria-controls"))
    for element in _STYLED(root):
        if _is_hidden(element) and not (_unfolds(element, controlled) or _is_page(element, length)):
            element.clear(keep_tail=True)
            element.tag = "span"  # what is not shown breaks no line
        elif _BLOCK_STYLE.match(element.get("style", "")) and element.tag not in BLOCKS:
            _break_lines_around(element)


def _break_lines_around(element: Element) -> None:
    if element.getparent() is not None:  # else it went with a hidden parent
        after = Element("br")
        after.tail, element.tail = element.tail, None
        element.addprevious(Element("br"))
        element.addnext(after)


def _is_hidden(element: Element) -> bool:
    if element.tag == "noscript" or element.get("hidden") is not None:
        return True
    if (style := element.get("style")) and _HIDING_STYLE.search(style):
        return True
    names = element.get("class", "")
    return not _HIDING_CLASSES.isdisjoint(names.split()) and not _SHOWN_WHEN_WIDE.search(names)


def _unfolds(element: Element, controlled: set[str]) -> bool:
    """Return whether a click shows it, as it does a question's answer or a tab."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "role", "hidden"))
    return element.get("id") in controlled or _UNFOLDS.search(names) is not None


def _is_page(element: Element, length: int) -> bool:
    """Return whether it holds the whole page, which a script would show once it has loaded."""
    return len(element) > 0 and 5 * len(text_of(element)) > 4 * length
