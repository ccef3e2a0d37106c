"""Share buttons and cookie notices, known by what they say."""

import re

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import ends_sentence
from gistmill.readers.web.sizes import Size
from gistmill.readers.web.tree import BLOCKS, HEADINGS, text_of

_SHARE_ADDRESS = re.compile(r"(?i)/intent/|/share\w*(?:\.php|/)?\?|^mailto:\?|/pin/create")
_SHARE_LABEL = re.compile(
    r"(?i)(?:share(?: (?:this(?: \w+)?|it|on|via))?|(?:一键)?分享(?:本文|文章)?[到至]?"
    r"|поделит[ье]\w+(?: [\w ]{1,25})?|рассказать друзьям)\s?[:：]?"
)
_LONGEST_LABEL = 80
_CONSENT = re.compile(r"(?i)\b(?:accept|agree|allow|ok|got it|приня|соглас|понятно)|同意|接受")
_COOKIES = re.compile(r"(?i)cookie|куки")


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
