"""Hides from the tokeniser what is no part of the prose, while every offset stays."""

import re
from collections.abc import Sequence

from gistmill.arrays import Ints
from gistmill.text.characters import Kind
from gistmill.text.fences import listings

# Only HTML's own names: other words in angle brackets are text, such as a company's <IBM>.
_BLOCKS = (
    "br|p|div|ul|ol|li|dl|dt|dd|h[1-6]|hr|table|thead|tbody|tr|td|th|blockquote|pre|html|head|body"
    "|section|article|figure|figcaption|center|meta|link|iframe|!doctype|details|summary"
)
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sup|sub|code|tt|small|strike|del|ins|mark|o:p|wbr|label"
    "|button|input"
)
_ATTRIBUTES = r"(?:\s++(?:[\w:-]++=|(?:html|nowrap|border|open|disabled)\b)[^<>\f]*+|\s*+/?)"
_BOARD_TAGS = "b|i|u|url|img|quote|color|size|font|list|code|spoiler|center"
# A scraper leaves a page's style sheet in its text.
_STYLE_RULE = r"[.#][a-z][-.#:a-z\d_ ,]{0,100}+\{\s*+[-*_a-z]++ ?:[ -z\s]++\}"
_MARKUP = {
    "<": rf"<(?:(?P<block>/?(?:{_BLOCKS}){_ATTRIBUTES}|!--(?:[^<\f]|<(?!!--))*?--"
    rf"|(?P<hidden>style|script)\b[^<\f]*+</(?P=hidden))|/?(?:{_INLINE}){_ATTRIBUTES})>",
    "&lt;": rf"&lt;/?(?:(?P<block>{_BLOCKS})|{_INLINE})(?:\s+\w+=[^<>\f]{{0,300}}?)?\s*/?&gt;",
    "[": rf"\[(?:(?:{_BOARD_TAGS})(?:=[^\]\n]{{0,300}})?\](?=[^\f]{{0,2000}}?\[/)"
    rf"|(?:/(?:{_BOARD_TAGS})|(?:cid|image):[^\]\n]{{0,300}})\])",
    "{": r"\{(?:code|color|noformat|quote|panel)(?::[^}\n]{0,100})?\}",  # as in Jira
    "}": _STYLE_RULE,
    # Line ends that an export has spelt out. A path such as C:\new goes on in lower case.
    "\\n": r"(?-i:(?P<block>\\(?:r\\)?n)(?![a-z]))",
    "\x1b": r"\x1b\[[\d;]*[a-z]",  # a terminal's colours
    "_x000": r"(?P<block>_x000[AD]_)",
}
_PATTERNS = {sign: re.compile(pattern, re.I) for sign, pattern in _MARKUP.items()}


def hide_markup(text: str, kinds: Ints) -> None:
    """Turn tags into punctuation, or into a paragraph's end."""
    for sign, pattern in _PATTERNS.items():
        for tag in pattern.finditer(text) if sign in text else ():
            kinds[tag.start() : tag.end()] = Kind.PAGE_BREAK if _is_block(tag) else Kind.PUNCTUATION


def without_markup(text: str) -> str:
    """Return a text of the same length, with white space and line ends in place of tags."""
    for sign, pattern in _PATTERNS.items():
        if sign in text:
            text = pattern.sub(lambda tag: ("\n" * _is_block(tag)).rjust(len(tag[0])), text)
    return text.replace("\xa0", " ")


def _is_block(tag: re.Match[str]) -> bool:
    return bool(tag.groupdict().get("block"))


def hide_listings(fields: Sequence[str], field_starts: Ints, kinds: Ints) -> None:
    """Turn each listing into a paragraph's end."""
    for field, origin in zip(fields, field_starts.tolist(), strict=False):
        for start, end in listings(field):
            kinds[origin + start : origin + end] = Kind.PAGE_BREAK
