"""Markdown, by way of the HTML that it stands for."""

import re

from markdown_it import MarkdownIt

from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content
from gistmill.readers.entry import Entry
from gistmill.readers.prose.html import html_blocks, parse
from gistmill.readers.settings import InputSettings

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)\n", re.S)
_TITLE = re.compile(r"""^title:[ "']*(.*?)[ "']*$""", re.M)
_render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def extract(entry: Entry, settings: InputSettings) -> Content:
    text, title = entry.text(settings), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _TITLE.search(front[1])
    return compose(html_blocks(parse(_render(text))), title[1] if title else "")
