"""What a site puts around and into its pages: menus, share buttons, notices and the like."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import takewhile

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import ends_sentence, word_count
from gistmill.readers.web.names import is_only_called, kind_of, names_of
from gistmill.readers.web.sizes import (
    SHORTEST_ARTICLE,
    Size,
    Sizes,
    has_heading,
    is_text,
    prose_share,
)
from gistmill.readers.web.tables import holds_code_or_data, holds_data
from gistmill.readers.web.tree import BLOCKS, HEADINGS, TEXT_BLOCKS, text_of

_FURNITURE = frozenset({
    "footer", "contentinfo", "breadcrumb", "breadcrumbs", "editsection", "advertisement",
})  # fmt: skip
# These are also subjects, as in `market-share` or `cookie-recipe`.
_WIDGETS = frozenset({
    "banner", "cookie", "cookies", "consent", "gdpr", "share", "sharing", "advert", "ad", "ads",
})  # fmt: skip
# These must also be full of links: a restaurant has a menu too.
_NAVIGATION = frozenset({
    "nav", "navbar", "navigation", "navheader", "navfooter", "menu", "toc", "toctree",
    "pagination", "related", "skip", "social",
})  # fmt: skip
_SIDES = frozenset({"aside", "sidebar", "complementary"})
# Beside an article the rest are extras. In a manual, a forum or a shop they may be the content.
_COMMENTS = frozenset({"comment", "comments", "disqus"})
_EXTRAS = _COMMENTS | {
    "aside", "related", "social", "form", "promo", "newsletter", "subscribe", "signup", "tags",
    "byline", "author", "meta", "recommended", "popular", "trending", "sponsored", "modal", "popup",
    "toolbar", "gallery", "slideshow", "credit", "player",
}  # fmt: skip
_LISTS = frozenset({"ul", "ol", "dl", "div", "table", "section", "header", "p", "td"})
_LONGEST_TEASER = 600
_SHARE_ADDRESS = re.compile(r"(?i)/intent/|/share\w*(?:\.php|/)?\?|^mailto:\?|/pin/create")
_SHARE_LABEL = re.compile(
    r"(?i)(?:share(?: (?:this(?: \w+)?|it|on|via))?|(?:一键)?分享(?:本文|文章)?[到至]?"
    r"|поделит[ье]\w+(?: [\w ]{1,25})?|рассказать друзьям)\s?[:：]?"
)
_LONGEST_LABEL = 80
_CONSENT = re.compile(r"(?i)\b(?:accept|agree|allow|ok|got it|приня|соглас|понятно)|同意|接受")
_COOKIES = re.compile(r"(?i)cookie|куки")


def leave_out_furniture(root: Element, sizes: Sizes) -> None:
    """Leave out what is no content on any kind of page."""

    def is_furniture(element: Element) -> bool:
        names, size = names_of(element), sizes[element]
        if is_share_button(element, size):
            return True
        if not names.isdisjoint(_WIDGETS) and _is_widget(element, sizes):
            return True
        if not names.isdisjoint(_NAVIGATION) and 3 * size.linked > size.text:
            return True
        if not names.isdisjoint(_SIDES) and not _is_note(element):
            return True
        if "caption" in names and not size.running:
            return True
        return element.tag == "nav" or not names.isdisjoint(_FURNITURE)

    _leave_out_named(root, sizes, is_furniture)


def leave_out_menus(root: Element, sizes: Sizes) -> None:
    """Leave out lists of bare links, unless the page is little else, as a catalogue is."""

    def is_menu(element: Element) -> bool:
        size = sizes[element]
        is_links = size.links > 1 and size.unlinked <= 2 * size.links
        return is_links and element.tag in _LISTS and not _is_part_of_sentence(element)

    menus, page = _outermost(root, sizes, is_menu), sizes[root]
    if page.running >= SHORTEST_ARTICLE or 3 * sum(sizes[m].text for m in menus) < 2 * page.text:
        sizes.leave_out(menus)


def leave_out_extras(root: Element, sizes: Sizes) -> None:
    """Leave out what accompanies an article: comments, teasers, its author's portrait."""

    def is_extra(element: Element) -> bool:
        size = sizes[element]
        # A list with headings may be of products, and is left to the rule for teasers.
        is_links = (
            element.tag in ("div", "ul")
            and 3 * size.linked > 2 * size.text
            and not size.running
            and not has_heading(element)
            and not _is_part_of_sentence(element)
        )
        is_named = not names_of(element).isdisjoint(_EXTRAS) and (
            is_only_called(element, _EXTRAS) or not is_text(element, sizes)
        )
        return (is_links or is_named) and not holds_code_or_data(element)

    comments = _outermost(root, sizes, lambda element: not names_of(element).isdisjoint(_COMMENTS))
    _leave_out_below_article(comments, root, sizes)
    _leave_out_below_article(_teasers(root, sizes), root, sizes)
    _leave_out_named(root, sizes, is_extra)


def _is_widget(element: Element, sizes: Sizes) -> bool:
    """One word of a name is not enough: the whole name or what the part holds must agree."""
    size = sizes[element]
    if (3 * size.linked > size.text and not size.running) or asks_about_cookies(element):
        return True
    is_section = has_heading(element) and prose_share(element, sizes) > 0
    return is_only_called(element, _WIDGETS) and not is_section


def _leave_out_below_article(items: list[Element], root: Element, sizes: Sizes) -> None:
    """Comments and teasers may be longer than the article, but without one they are the content."""
    if sizes[root].running - sum(sizes[item].running for item in items) >= SHORTEST_ARTICLE:
        first = bisect_left(items, SHORTEST_ARTICLE, key=lambda item: sizes.before(item).running)
        sizes.leave_out(items[first:])


def _teasers(root: Element, sizes: Sizes) -> list[Element]:
    """Return the short parts that have a heading which leads to another page."""
    teasers: list[Element] = []
    for heading in root.iter(*HEADINGS[1:]):
        if _leads_away(heading, sizes) and not sizes.is_left_out(heading):
            short = takewhile(lambda e: sizes[e].text <= _LONGEST_TEASER, heading.iterancestors())
            teasers += list(short)[-1:]
    return list(dict.fromkeys(teasers))


def _leads_away(heading: Element, sizes: Sizes) -> bool:
    links = heading.iterancestors("a") if sizes[heading].unlinked else heading.iter("a")
    return any("#" not in link.get("href", "#") for link in links)


def _leave_out_named(root: Element, sizes: Sizes, is_unwanted: Callable[[Element], bool]) -> None:
    """What holds half of the page, alone or with its like, is its content whatever it is called."""
    half = sizes[root].unlinked / 2

    def is_found(element: Element) -> bool:
        return sizes[element].unlinked <= half and is_unwanted(element) and not _is_in_line(element)

    found = _outermost(root, sizes, is_found)
    together: Counter[tuple[object, str]] = Counter()
    for element in found:
        together[kind_of(element)] += sizes[element].unlinked
    sizes.leave_out([element for element in found if together[kind_of(element)] <= half])


def _outermost(root: Element, sizes: Sizes, is_wanted: Callable[[Element], bool]) -> list[Element]:
    """Return the wanted elements that are within no other, in the order of the page."""
    found, waiting = [], sizes.children(root)
    while waiting:
        element = waiting.pop()
        if is_wanted(element):
            found.append(element)
        elif len(element) and not _is_indivisible(element, sizes):
            waiting += sizes.children(element)
    return found[::-1]


def _is_indivisible(element: Element, sizes: Sizes) -> bool:
    """Return whether it is a listing, a sentence or a table, where names mean something else."""
    if element.tag == "p":
        return sizes[element].running > 0
    return element.tag in ("pre", "code") or (element.tag == "table" and holds_data(element))


def _is_in_line(element: Element) -> bool:
    """Return whether it holds some of the words of a sentence."""
    parent = element.getparent()
    if element.tag in BLOCKS or parent is None or parent.tag in HEADINGS:
        return False
    earlier = element.getprevious()
    before = parent.text if earlier is None else earlier.tail
    return word_count(f"{before or ''} {element.tail or ''}") > 1


def _is_part_of_sentence(links: Element) -> bool:
    if links.tag == "p":
        return text_of(links).rstrip().endswith((".", "。"))
    above = links.getprevious()
    return above is not None and above.tag == "p" and text_of(above).rstrip().endswith((":", "："))


def _is_note(side: Element) -> bool:
    """Return whether a box stands within the text, and not beside it."""
    neighbours = (getattr(one, "tag", "") for one in (side.getprevious(), side.getnext()))
    if "note" in side.get("class", "") or all(tag in TEXT_BLOCKS for tag in neighbours):
        return True
    return side.tag == "aside" and next(side.iterancestors("article", "section"), None) is not None


def is_share_button(element: Element, size: Size) -> bool:
    """Return whether it is a link that shares the page, or such links with their label."""
    if element.tag == "a":
        return _SHARE_ADDRESS.search(element.get("href", "")) is not None
    if not (size.links and 0 < size.unlinked <= _LONGEST_LABEL and element.tag in BLOCKS):
        return False
    label = next(filter(None, (str(text).strip() for text in element.itertext())), "")
    return (
        _SHARE_LABEL.fullmatch(label) is not None
        and element.tag not in (*HEADINGS, "tr", "table")
        and size.unlinked <= len(label.encode()) + 2 * size.links
        and not ends_sentence(text_of(element).strip())
    )


def asks_about_cookies(element: Element) -> bool:
    answers = (text_of(control) for control in element.iter("a", "button"))
    return any(map(_CONSENT.search, answers)) and _COOKIES.search(text_of(element)) is not None
