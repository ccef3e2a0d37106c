"""Markdown, by way of the HTML that it stands for.

Beyond CommonMark, it reads MkDocs' notes, and tags that a sentence only mentions.
"""

import re
from collections.abc import Container
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore

from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.tree import UNSEEN, parse

_FRONT_MATTER = re.compile(
    r"(?:---|\+\+\+)\n(?=[\w-]+(?::| ?=))(.*?)\n(?:---|\+\+\+|\.\.\.)\n", re.S
)
_TITLE = re.compile(r"""^title ?[:=][ "']*(.*?)[ "']*$""", re.M)
_FOOTNOTE = re.compile(r"^(\[\^[\w-]+\]):[ \t]*", re.M)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]")
_CONTENTS = "//li[not(.//text()[normalize-space()][not(ancestor::a[starts-with(@href, '#')])])]"
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*|/)?>")
_END_TAG = re.compile(r"</([\w-]+)")
_NEEDS_NO_END = frozenset({"br", "hr", "wbr", "img", "p", "li", "dt", "dd", "tr", "td", "th"})
_HIDES_TEXT = frozenset({*UNSEEN, "title", "noscript", "button"})
_NEVER_IN_SENTENCE = re.compile(r"(?i)</?(?:script|style|title|textarea)[\s>]")
_SENTENCE_GOES_ON = re.compile(r"[ ,.:;]+[^\s<]|[^\x00-\x7f]")
_NOTE = re.compile(r"""(?:(?:!!!|\?\?\?\+?) ?[A-Za-z-]+(?: inline(?: end)?)?|===[!+]?(?= "))(.*)""")
_INDENT = 4


def extract(entry: Entry, settings: InputSettings) -> Content:
    text, title = entry.text(settings), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _TITLE.search(front[1])
    text = _without_footnote_marks(text)
    root = parse(_PARSER.render(text, {"ended": _ended_in(text)}))
    return compose(html_blocks(root, without=set(root.xpath(_CONTENTS))), title[1] if title else "")


def _without_footnote_marks(text: str) -> str:
    """Make a paragraph of each footnote, which CommonMark could take for a link's address."""
    marks = set(_FOOTNOTE.findall(text))
    text = _FOOTNOTE.sub("\n", text)
    return _FOOTNOTE_MARK.sub(lambda mark: "" if mark[0] in marks else mark[0], text)


def _ended_in(text: str) -> set[str]:
    return set(map(str.lower, _END_TAG.findall(text)))


def _is_mentioned(tag: re.Match[str], ended: Container[str]) -> bool:
    """Return whether a tag is a word of the text, as in `List<String>` or `the <title> tag`."""
    name, attributes = tag[2].lower(), tag[3] or ""
    if tag[1] or name in ended or name in _NEEDS_NO_END or attributes.endswith("/"):
        return False
    return "=" not in attributes or name in _HIDES_TEXT


def _with_mentions_escaped(markup: str, ended: Container[str]) -> str:
    return _TAG.sub(lambda tag: escape(tag[0]) if _is_mentioned(tag, ended) else tag[0], markup)


def _escape_mentions(state: StateCore) -> None:
    """A tag in a paragraph must end in that paragraph, and one in a block of HTML anywhere."""
    for block in state.tokens:
        if block.type == "html_block":
            block.content = _with_mentions_escaped(block.content, state.env["ended"])
        tags = [token for token in block.children or () if token.type == "html_inline"]
        ended = _ended_in("".join(tag.content for tag in tags))
        for tag in tags:
            if _NEVER_IN_SENTENCE.match(tag.content):
                tag.content = escape(tag.content)
            tag.content = _with_mentions_escaped(tag.content, ended)


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark takes all that follows a line which starts with <script> for the script."""
    line = _line(state, start)
    if tag := _TAG.match(line):
        is_sentence = _SENTENCE_GOES_ON.match(line, tag.end())
        if _is_mentioned(tag, _ended_in(line) if is_sentence else state.env["ended"]):
            return False
    return html_block(state, start, end, silent)


def _note(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """Read what is indented below `!!! note "Title"` or `=== "Tab"` as Markdown, not as code."""
    note = _NOTE.fullmatch(_line(state, start))
    if note is None:
        return False
    indent, body = state.sCount[start] + _INDENT, state.skipEmptyLines(start + 1)
    if body >= end or state.sCount[body] < indent:
        return False
    state.push("note_open", "div", 1)
    state.push("html_block", "", 0).content = "<p>" + escape(note[1].strip(' "')) + "</p>"
    outer, state.blkIndent = state.blkIndent, indent
    state.line = start + 1
    state.md.block.tokenize(state, start + 1, end)
    state.blkIndent = outer
    state.push("note_close", "div", -1)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]].strip()


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
_PARSER.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
_PARSER.block.ruler.after("code", "note", _note)
_PARSER.core.ruler.push("mentions", _escape_mentions)
