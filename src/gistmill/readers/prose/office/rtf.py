"""Rich Text Format, restyled for `anydoc` as `anydoc_model` describes."""

import codecs
import re
from dataclasses import replace

from gistmill.readers.cleaning.blocks import LARGE_POINTS, Block
from gistmill.readers.cleaning.superscripts import LEAST_RISE
from gistmill.readers.decoding import encoding_of
from gistmill.readers.document import Unreadable
from gistmill.readers.prose.office.anydoc_model import restyled_blocks
from gistmill.readers.prose.office.paragraphs import require_text_beside_images

_BINARY = re.compile(rb"\\(?:\\|bin(\d{1,10}) ?)")
_CODE_PAGE = re.compile(rb"\\ansicpg(\d{1,5})")
_KNOWN_CODE_PAGES = {0, 874, 932, 936, 949, 950, *range(1250, 1259)}
_USUAL_CODE_PAGES = {"cp1252": 1252, "cp1251": 1251, "gb18030": 936}
_DECLARATION = re.compile(rb"\\(?:ansicpg|fcharset\d\d|u-?\d)")
_HEXADECIMAL = re.compile(rb"\\'([0-9a-fA-F]{2})")
_SYNTAX = re.compile(rb"\\[a-z]+-?\d*|[{}]")
_MARGIN = re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")
_BRACE = re.compile(rb"[{}]")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]|\\'[89a-fA-F]")
_FOREIGN_WORD = re.compile(rb"(?:[\x80-\xff]|\\'[89a-fA-F].){4}")  # Western accents come singly
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_DEFAULT_FONT = re.compile(rb"\\deff(\d{1,9})")
_RISE = re.compile(rb"\\up(?![a-z])(\d{0,4})")
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)")
_SIZE = re.compile(rb"\\fs(\d{1,4})(?!\d)")
# A control word goes by being renamed to one that means nothing, so its delimiter stays its own.
_RESTYLING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rb"\\(?:b|i|striked?)(?![a-z])", rb"\\unused"),
        (rb"\\(?:v|deleted)(?![a-z])", rb"\\strike"),
        (rb"\\super(?![a-z])", rb"\\i"),
        (rb"\\(?:nosupersub|sub)(?![a-z])", rb"\\i0"),
        (rb"\\tab(?![a-z]) ?", rb"\\'09"),
        # The library can lose the cells of a table in a table, so they become paragraphs.
        (rb"\\itap[2-9]\d*", rb"\\intbl"),
        (rb"\\nestcell(?![a-z])", rb"\\par"),
        (rb"\\nesttableprops", rb"\\unused"),
        (rb"\\shprslt", rb"\\*\\unused"),  # a second copy of a text box, for old programs
        (rb"\\field(?![a-z])", rb"\\unused"),  # links in links would overflow the library's stack
        # The characters under a phonetic guide are only in its field's instruction.
        (rb"\\\*\\fldinst(?=(?:[\s{}]|\\[a-z]+-?\d*+){0,60}+EQ \\'5c\* jc)", rb"\\unused"),
    ]
]
_PHONETIC_GUIDE = re.compile(r" ?EQ \\\* jc.{0,200}?\\up \d+\(.{0,200}?\)[,;](.{0,100}?)\)")


def is_rtf(content: bytes) -> bool:
    return _START.match(content) is not None


def rtf_blocks(content: bytes) -> list[Block]:
    source = _without_binary_data(content[content.index(b"{") :])
    # As bytes, these cannot be taken for syntax, and can be the second half of a character.
    for escape in (b"\\", b"{", b"}"):
        source = source.replace(b"\\" + escape, b"\\'" + escape.hex().encode())
    if source.count(b"{") > source.count(b"}"):
        raise ValueError("a group is never closed")
    source = _with_known_encoding(_without_margins(source))
    blocks = [
        replace(block, text=_PHONETIC_GUIDE.sub(r"\1", block.text)) if "EQ" in block.text else block
        for block in restyled_blocks(_restyled(source), "rtf")
    ]
    require_text_beside_images(blocks, b"\\pict" in source)
    return blocks


def _without_binary_data(content: bytes) -> bytes:
    """Cut out the pictures that `\\binN` announces, whose N bytes can look like anything."""
    parts, start, at = [], 0, 0
    while match := _BINARY.search(content, at):
        at = match.end()
        if match[1]:
            parts.append(content[start : match.start()])
            start = at = at + int(match[1])
    return b"".join([*parts, content[start:]])


def _without_margins(source: bytes) -> bytes:
    """Cut out headers and footers. The library skips them, but not the text boxes in them."""
    parts, start = [], 0
    while margin := _MARGIN.search(source, start):
        parts.append(source[start : margin.start()])
        depth = 0
        for brace in _BRACE.finditer(source, margin.start()):
            depth, start = depth + (1 if brace[0] == b"{" else -1), brace.end()
            if not depth:
                break
    return b"".join([*parts, source[start:]])


def _with_known_encoding(source: bytes) -> bytes:
    """Escape raw UTF-8, and name the code page and the default font, which set the encoding."""
    if not source.isascii() and (text := source.decode(errors="replace")).encode() == source:
        source = _NOT_ASCII.sub(_escaped, text).encode()
    if not _DECLARATION.search(source) and _FOREIGN_WORD.search(source):
        source = source.replace(rb"\rtf1", rb"\rtf1\ansicpg%d" % _likeliest_code_page(source), 1)
    page = _CODE_PAGE.search(source)
    if page and int(page[1]) not in _KNOWN_CODE_PAGES and _HIGH_BYTE.search(source):
        raise Unreadable(f"is in code page {int(page[1])}, which is not read. Save it as docx.")
    if default := _DEFAULT_FONT.search(source):
        font = rb"\f" + default[1]
        source = source.replace(default[0], font, 1).replace(rb"\plain", font + rb"\plain")
    return source


def _likeliest_code_page(source: bytes) -> int:
    """Old files leave the code page to the computer that opens them."""
    plain = _HEXADECIMAL.sub(lambda byte: bytes.fromhex(byte[1].decode()), source)
    words = b" ".join(word for word in _SYNTAX.split(plain) if not word.isascii())
    encoding = encoding_of(words, list(_USUAL_CODE_PAGES))
    return _USUAL_CODE_PAGES.get(codecs.lookup(encoding).name, 1252)


def _escaped(characters: re.Match[str]) -> str:
    units = memoryview(characters[0].encode("utf-16")).cast("h")[1:]  # after the byte-order mark
    return r"{\uc0" + "".join(rf"\u{unit}" for unit in units) + "}"


def _restyled(source: bytes) -> bytes:
    for pattern, replacement in _RESTYLING:
        source = pattern.sub(replacement, source)
    source = _RISE.sub(lambda rise: rb"\i%d" % (int(rise[1] or 6) >= LEAST_RISE), source)
    return _SIZE.sub(lambda size: rb"\b%d" % (int(size[1]) >= 2 * LARGE_POINTS), source)
