"""Markdown, by way of the HTML that it stands for."""

import re

from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.markdown import as_html
from gistmill.readers.web.tree import parse

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)\n(?=[\w-]+(?::| ?=))(.*?)\n(?:---|\+\+\+|\.\.\.)\n", re.S
)
_TITLE = re.compile(r"""^title ?[:=][ "']*(.*?)[ "']*$""", re.M)
_FOOTNOTE = re.compile(r"^(\[\^[\w-]+\]):[ \t]*", re.M)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]")
_CONTENTS = "//li[not(.//text()[normalize-space()][not(ancestor::a[starts-with(@href, '#')])])]"


def extract(entry: Entry, settings: InputSettings) -> Content:
    text, title = entry.text(settings), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _TITLE.search(front[1])
    root = parse(as_html(_without_footnote_marks(text)))
    return compose(html_blocks(root, without=set(root.xpath(_CONTENTS))), title[1] if title else "")


def _without_footnote_marks(text: str) -> str:
    """Make a paragraph of each footnote, which CommonMark could take for a link's address."""
    marks = set(_FOOTNOTE.findall(text))
    text = _FOOTNOTE.sub("\n", text)
    return _FOOTNOTE_MARK.sub(lambda mark: "" if mark[0] in marks else mark[0], text)
