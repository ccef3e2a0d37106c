"""Word documents. Headers and footers are separate parts of the file, and are not opened."""

import io
import re
import zipfile
from dataclasses import replace
from functools import partial

from gistmill.readers.cleaning.blocks import Block, heading_prominence
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.decoding import decode, require_text
from gistmill.readers.document import Content, OnlyImages, Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.mail import archived_page
from gistmill.readers.prose import office
from gistmill.readers.prose.office.rtf import is_rtf, rtf_blocks
from gistmill.readers.prose.word.body import body_blocks
from gistmill.readers.prose.word.numbering import Numbering
from gistmill.readers.prose.word.package import Package
from gistmill.readers.prose.word.paragraphs import Paragraphs
from gistmill.readers.prose.word.styles import styles_of
from gistmill.readers.settings import InputSettings
from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.tree import parse

_NOTES = ("footnotes", "endnotes")
_DEEPEST_CHUNK = 8
_MIME_HEADER = re.compile(r"(?i)\s*(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|content-type):")
_WORD_XML = re.compile(r"<(?:w:document|w:wordDocument|pkg:package)\s")
_HTML = re.compile(r"(?i)</[a-z]\w*>|<(?:!doctype|html|body|p|div|br|li|img|table)[\s/>]|&#?\w+;")
_HEAD = 4096


def extract(entry: Entry, settings: InputSettings) -> Content:
    file = entry.office_content(settings)
    if file.read(2) != b"PK":  # a renamed `.doc`, say
        return office.extract(replace(entry, open=lambda: io.BytesIO(file.getvalue())), settings)
    with zipfile.ZipFile(file) as archive:
        package = Package(archive)
        blocks = _Reader(entry).blocks(package)
        title = package.title()
    if "image" in package.roles and not any(block.text for block in blocks):
        raise OnlyImages()
    return compose(_with_large_type_ranked(blocks), title)


class _Reader:
    """Reads a document, and the files that it holds for Word to insert (`altChunk`)."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._unpacked = 0  # one small chunk may be inserted any number of times

    def blocks(self, package: Package, depth: int = 0) -> list[Block]:
        styles = styles_of(package.read(package.roles.get("styles")))
        numbering = Numbering(package.read(package.roles.get("numbering")), styles)
        paragraphs = Paragraphs(styles, numbering)
        chunk = partial(self._chunk, package, paragraphs, depth)
        blocks = []
        for name in filter(None, [package.main, *map(package.roles.get, _NOTES)]):
            with package.archive.open(name) as part:
                blocks += body_blocks(part, paragraphs, chunk)
        return blocks

    def _chunk(
        self, package: Package, paragraphs: Paragraphs, depth: int, link: str
    ) -> list[Block]:
        _, name = package.linked[link]
        content = package.archive.read(name)
        self._spend(len(content))
        if not content.startswith(b"PK\x03\x04"):
            return chunk_blocks(name, content, paragraphs)
        if depth == _DEEPEST_CHUNK:
            raise Unreadable("nests other documents too deeply. Open it in Word and save it.")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            self._spend(sum(member.file_size for member in archive.infolist()))
            return self.blocks(Package(archive), depth + 1)

    def _spend(self, unpacked: int) -> None:
        self._unpacked += unpacked
        self._entry.require_room(self._unpacked)


def _with_large_type_ranked(blocks: list[Block]) -> list[Block]:
    """Return the blocks with no large type above the styled headings, but for the title's."""
    chapter, title = heading_prominence(1), heading_prominence(0)
    first = next((at for at, b in enumerate(blocks) if 0 < b.prominence <= chapter), None)
    if first is None:
        return blocks
    largest = max((block.prominence for block in blocks[:first]), default=0)
    return [
        replace(block, prominence=chapter)
        if chapter < block.prominence < (largest if at < first else title)
        else block
        for at, block in enumerate(blocks)
    ]


def chunk_blocks(name: str, content: bytes, paragraphs: Paragraphs) -> list[Block]:
    """Return the blocks of a part. Its content tells its format, since programs declare any."""
    if is_rtf(content):
        return rtf_blocks(content)
    text = decode(content)
    if _MIME_HEADER.match(text[:_HEAD]):
        return html_blocks(parse(archived_page(content)))
    if _WORD_XML.search(text[:_HEAD]):
        return body_blocks(io.BytesIO(content), paragraphs, lambda _: [])
    try:
        require_text(text)
    except Unreadable:
        message = f"holds a part that cannot be read ({name}). Open it in Word and save it."
        raise Unreadable(message) from None
    if _HTML.search(text):
        return html_blocks(parse(text))
    # Word makes a paragraph of each line.
    return [Block(line.strip()) for line in text.splitlines() if line.strip()]
