"""Tells code listings and captions from prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from gistmill.readers.cleaning.blocks import Block, Kind, ends_sentence, is_prose, is_statement

_CODE = re.compile(
    r"(?:>>>|\$) \S|#\s?(?:include|define|ifdef|endif)\b|--\s*(?:ASN1|TAG-)|```|[{}]|</?\w[^>]*>$"
    r"|(?:def|class) \w+(?:\(.*\))?.*:$|(?:from [\w.]+ )?import [\w.]+(?: as \w+)?;?$"
    r"|[a-z_][\w.\[\]]* [-+:]?= \S|[\w.]+\(.*\);?$|return\b.*[;)\]]$"
    r"|.*(?:::=|\{$|\},?$|\w\(.*\);$)"
)
# A template's blanks and `passport(s)` are part of the wording.
_BLANK = re.compile(r"\{+[\w ]{1,40}\}+|<[\w ]{1,40}>|\((?:e?s|ies|[^\x00-\x7f]{1,40})\)")
_WORDS = re.compile(r"(?:[^\W_]|[\s,;:'’=%，、：；-])*")
_PHRASE = re.compile(r"[A-Z][a-z]* [a-z]|[А-Яа-яЁё\u4e00-\u9fff]")
_COMMENT = re.compile(r"\d*\s*(?://|/\*|#|--)")
_FIELD = re.compile(r"""(?:- )?["']?[a-z$/_][\w$./{}-]*["']?:(?:\s|$)""")  # as in YAML or JSON
_FORMULA = re.compile("[×\u2200-\u22ff]")
_SYMBOL = re.compile(r"[{}<>=_|\\#$@*\[\]]|\w\(|--|//")
_CAPTION = re.compile(
    r"(?:(?i:figure|fig\.?|table|listing|рисунок|рис\.?|таблица|табл\.|листинг)|[图表])\s?"
    r"(?:[A-ZА-Я]\.?)?(?:\d+|[IVX]+\b)(?:[-.–]\d+)*[a-z]?"
    r"(?:$|\s*[:：]|(?:\.|\s*[-–—])(?:\s|$)|\s+(?P<bare>[A-ZА-Я])|\s*(?P<chinese>[\u4e00-\u9fff]))"
)
_LONGEST_GAP = 6  # lines of a listing that do not look like code


def is_caption(text: str) -> bool:
    """Return whether the text is `Figure 2: Layers`, and says no more than such a label does."""
    match = _CAPTION.match(text)
    if match is None or is_statement(text[match.end() - bool(match.lastgroup) :]):
        return False
    return not (match["chinese"] and (is_prose(text) or text.endswith("：")))


def with_code_marked(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with the kind CODE for listings alone: those marked or that read as one."""
    marked = _with_prose_unmarked(blocks)
    is_code = [block.kind is Kind.PARAGRAPH and _reads_as_code(block.text) for block in marked]
    at = 0
    while at < len(marked):
        end = at + 1
        while is_code[at] and True in (ahead := is_code[end : end + _LONGEST_GAP + 1]):
            end += ahead.index(True) + 1
        telling = [marked[line].text for line in range(at, end) if is_code[line]]
        if len(telling) >= max(2, (end - at) // 4) and not all(map(_is_only_words, telling)):
            for line, block in enumerate(marked[at:end], at):
                is_text = block.prominence or block.kind is Kind.ROW or _is_text(block.text)
                if is_code[line] or not is_text:
                    marked[line] = Block(block.text, Kind.CODE)
        at = end
    return marked


def _with_prose_unmarked(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks with the kind CODE taken from prose in a fixed pitch, outside listings."""
    marked = list(blocks)
    doubtful: list[int] = []
    worded: set[int] = set()
    for is_code, group in groupby(range(len(blocks)), lambda at: blocks[at].kind is Kind.CODE):
        run = list(group)
        if is_code and not _is_listing([blocks[at] for at in run]):
            doubtful += [at for at in run if not blocks[at].is_verbatim]
            if 2 * sum(_is_phrase(blocks[at].text) for at in run) > len(run):
                worded.update(run)
    is_typewritten = bool(doubtful) and _is_typewritten(blocks, set(doubtful))
    for at in doubtful:
        if is_typewritten or at in worded or is_plain_prose(blocks[at].text):
            marked[at] = replace(blocks[at], kind=Kind.PARAGRAPH)
    return marked


def _is_listing(run: Sequence[Block]) -> bool:
    """Return whether lines have the syntax of code. Comments and indented prose belong to it."""
    lines = [line for block in run for line in block.text.split("\n") if line.strip()]
    syntax = [_has_syntax(line.strip()) for line in lines]
    rest = (line for line, is_code in zip(lines, syntax, strict=True) if not is_code)
    prose = sum(len(line) for line in rest if not line[0].isspace() and is_plain_prose(line))
    return 4 * sum(syntax) >= len(lines) and 2 * prose < sum(map(len, lines))


def _has_syntax(line: str) -> bool:
    return bool(_FIELD.match(line) or _COMMENT.match(line) or _reads_as_code(line))


def _reads_as_code(text: str) -> bool:
    return (
        not ends_sentence(text.removesuffix(")"))
        and _CODE.match(text[:300].lstrip()) is not None
        and _FORMULA.search(text) is None
        and not is_plain_prose(text)
    )


def _is_only_words(line: str) -> bool:
    """Return whether a line that reads as code could be said too, as `return the packaging;`."""
    return _WORDS.fullmatch(_BLANK.sub("", line)) is not None


def _is_phrase(text: str) -> bool:
    """Return whether a text begins as a sentence does, and as no command does."""
    return _PHRASE.match(text.lstrip()) is not None and _SYMBOL.search(text) is None


def _is_text(line: str) -> bool:
    """Return whether a line among code is prose, and no comment."""
    return is_prose(line) and _COMMENT.match(line.lstrip()) is None


def is_plain_prose(text: str) -> bool:
    return is_prose(text) and 60 * len(_SYMBOL.findall(text)) < len(text)


def _is_typewritten(blocks: Sequence[Block], fixed: set[int]) -> bool:
    """Return whether a fixed pitch is simply the document's font: most of its prose has it."""
    prose = [at for at, block in enumerate(blocks) if is_plain_prose(block.text)]
    lengths = {at: len(blocks[at].text) for at in prose or range(len(blocks))}
    return 2 * sum(lengths.get(at, 0) for at in fixed) >= sum(lengths.values())
