"""Tells code listings and captions from prose."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gistmill.readers.cleaning.blocks import Block, Kind, ends_sentence, is_prose

_CODE = re.compile(
    r"(?:>>>|\$) \S|#\s?(?:include|define|ifdef|endif)\b|--\s*(?:ASN1|TAG-)|```|[{}]|</?\w[^>]*>$"
    r"|(?:def|class) \w+(?:\(.*\))?.*:$|(?:from [\w.]+ )?import [\w.]+(?: as \w+)?;?$"
    r"|[a-z_][\w.\[\]]* [-+:]?= \S|[\w.]+\(.*\);?$|return\b.*[;)\]]$"
    r"|.*(?:::=|\{$|\},?$|\w\(.*\);$)"
)
_COMMENT = re.compile(r"\d*\s*(?://|/\*|#|--)")
_SYMBOL = re.compile(r"[{}<>=_|\\#$@*\[\]]|\w\(|--|//")
_CAPTION = re.compile(
    r"(?:(?i:figure|fig\.?|table|listing|рисунок|рис\.?|таблица|табл\.|листинг)|[图表])\s?"
    r"(?:[A-ZА-Я]\.?)?(?:\d+|[IVX]+\b)(?:[-.–]\d+)*[a-z]?"
    r"(?:$|\s*[:：]|(?:\.|\s*[-–—])(?:\s|$)|\s+(?P<bare>[A-ZА-Я])|\s*(?P<chinese>[\u4e00-\u9fff]))"
)
_LONGEST_CAPTION = 300
_LONGEST_GAP = 6  # lines of a listing that do not look like code


def is_caption(text: str) -> bool:
    """Return whether the text is `Figure 2: Layers`, as opposed to `Figure 2 shows layers.`"""
    match = _CAPTION.match(text)
    if match is None or len(text) > _LONGEST_CAPTION:
        return False
    return not (match["chinese"] and (is_prose(text) or text.endswith("：")))


def with_code_marked(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with the kind CODE for listings alone: those marked or that read as one."""
    is_typewritten = _is_typewritten(blocks)
    marked = [
        replace(block, kind=Kind.PARAGRAPH)
        if block.kind is Kind.CODE and (is_typewritten or _is_plain_prose(block.text))
        else block
        for block in blocks
    ]
    is_code = [block.kind is Kind.PARAGRAPH and _reads_as_code(block.text) for block in marked]
    at = 0
    while at < len(marked):
        end = at + 1
        while is_code[at] and True in (ahead := is_code[end : end + _LONGEST_GAP + 1]):
            end += ahead.index(True) + 1
        if sum(is_code[at:end]) >= max(2, (end - at) // 4):
            for line, block in enumerate(marked[at:end], at):
                is_text = block.prominence or block.kind is Kind.ROW or _is_text(block.text)
                if is_code[line] or not is_text:
                    marked[line] = Block(block.text, Kind.CODE)
        at = end
    return marked


def _reads_as_code(text: str) -> bool:
    return (
        not ends_sentence(text.removesuffix(")"))
        and _CODE.match(text[:300]) is not None
        and not _is_plain_prose(text)
    )


def _is_text(line: str) -> bool:
    """Return whether a line among code is prose, and no comment."""
    return is_prose(line) and _COMMENT.match(line) is None


def _is_plain_prose(text: str) -> bool:
    return is_prose(text) and 60 * len(_SYMBOL.findall(text)) < len(text)


def _is_typewritten(blocks: Sequence[Block]) -> bool:
    """Return whether a fixed pitch is simply the document's font: most of its prose has it."""
    if not any(block.kind is Kind.CODE for block in blocks):
        return False
    prose = [block for block in blocks if _is_plain_prose(block.text)]
    fixed = sum(len(block.text) for block in prose if block.kind is Kind.CODE)
    return 2 * fixed >= sum(len(block.text) for block in prose)
