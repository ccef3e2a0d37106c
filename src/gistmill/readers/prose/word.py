"""Word documents. Headers and footers are separate parts of the file, and are not opened."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import IO

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, Kind, heading_prominence, table_row
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.cleaning.fonts import is_fixed_pitch
from gistmill.readers.document import Content, Unreadable
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings

# Word names its own styles in English in the file, whatever language it shows them in.
_HEADING_STYLE = re.compile(r"heading (\d)|title")
_UNREAD_STYLE = re.compile(r"toc \d|caption|table of figures")
_CODE_STYLE = re.compile(r"\bcode|preformatted|listing|verbatim|macro|листинг|\bкод\b|代码")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "cr": "\n", "br": "\n"}
_TAGS = [f"{{*}}{name}" for name in ("t", *_CHARACTERS)]
_LARGE_POINTS = 17  # Chinese official documents set their body in 16


@dataclass(frozen=True, slots=True)
class _Style:
    prominence: float = 0
    is_code: bool = False
    is_read: bool = True


def extract(entry: Entry, settings: InputSettings) -> Content:
    with zipfile.ZipFile(entry.office_content(settings)) as archive:
        package = _related(archive, "")
        main = package["officeDocument"]
        parts = _related(archive, main)
        styles = _styles(_part(archive, parts.get("styles")))
        blocks: list[Block] = []
        for name in filter(None, [main, parts.get("footnotes"), parts.get("endnotes")]):
            with archive.open(name) as part:
                blocks += _blocks(part, styles)
        title = _parse(_part(archive, package.get("core-properties"))).findtext("{*}title")
    if "image" in parts and not any(block.text for block in blocks):
        raise Unreadable("has only images, and no text. Run text recognition (OCR) on it.")
    return compose(blocks, title or "")


def _part(archive: zipfile.ZipFile, name: str | None) -> bytes:
    return archive.read(name) if name in archive.namelist() else b"<missing/>"


def _parse(part: bytes) -> Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _related(archive: zipfile.ZipFile, part: str) -> dict[str, str]:
    """Return the names of the parts that a part refers to, by their role."""
    folder, name = posixpath.split(part)
    return {
        posixpath.basename(link.get("Type", "")): posixpath.normpath(
            posixpath.join("/", folder, link.get("Target", ""))
        ).lstrip("/")
        for link in _parse(_part(archive, posixpath.join(folder, "_rels", f"{name}.rels")))
    }


def _attribute(element: Element | None, name: str = "val") -> str:
    """Return an attribute in the element's own namespace, which Strict files spell otherwise."""
    return "" if element is None else element.get(element.tag.partition("}")[0] + "}" + name, "")


# Files from one template share their styles, which outweigh a short document's text.
@lru_cache(maxsize=8)
def _styles(part: bytes) -> dict[str, _Style]:
    styles = {}
    for style in _parse(part).iterchildren("{*}style"):
        if _attribute(style, "type") == "paragraph":
            name = _attribute(next(style.iter("{*}name"), None)).lower()
            heading = _HEADING_STYLE.fullmatch(name)
            font = _attribute(next(style.iter("{*}rFonts"), None), "ascii")
            styles[_attribute(style, "styleId")] = _Style(
                heading_prominence(int(heading[1] or 0)) if heading else _large_size(style),
                bool(_CODE_STYLE.search(name)) or is_fixed_pitch(font),
                not _UNREAD_STYLE.fullmatch(name),
            )
    return styles


def _large_size(element: Element) -> float:
    half_points = _attribute(next(element.iter("{*}sz"), None))
    points = int(half_points) / 2 if half_points.isdigit() else 0
    return points if points >= _LARGE_POINTS else 0


def _blocks(part: IO[bytes], styles: dict[str, _Style]) -> list[Block]:
    """Read paragraphs as they end, and free each, so that the tree stays small."""
    levels: list[list[Block]] = [[]]
    rows: list[list[list[Block]]] = []
    tags = ["{*}p", "{*}tr", "{*}tc", "{*}Fallback", "{*}moveFrom"]
    events = etree.iterparse(
        part, ("start", "end"), tag=tags, resolve_entities=False, huge_tree=True
    )
    for event, element in events:
        match event, element.tag.rpartition("}")[2]:
            case "start", "p":
                pass
            case "end", "p":
                levels[-1] += _paragraph(element, styles)
            case "start", "tr":
                rows.append([])
            case "end", "tr":
                levels[-1] += table_row(rows.pop())
            case "start", _:
                levels.append([])
            case "end", "tc":
                rows[-1].append(levels.pop())
            case _:  # a second copy: of a text box for old programs, or of text that was moved
                levels.pop()
        if event == "end":
            element.clear()
    return levels[0]


def _paragraph(paragraph: Element, styles: dict[str, _Style]) -> Iterator[Block]:
    style = styles.get(_attribute(next(paragraph.iter("{*}pStyle"), None))) or _Style()
    breaks = {_local(e): e for e in paragraph.iter("{*}pageBreakBefore", "{*}sectPr")}
    if "pageBreakBefore" in breaks:
        yield PAGE_BREAK
    for number, page in enumerate("".join(map(_characters, paragraph.iter(_TAGS))).split("\f")):
        if number:
            yield PAGE_BREAK
        if style.is_read and (text := page.strip()):
            yield from _styled(text, paragraph, style)
    if "sectPr" in breaks:
        yield PAGE_BREAK


def _local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _characters(element: Element) -> str:
    if element.text is not None:
        return str(element.text)
    return "\f" if _attribute(element, "type") == "page" else _CHARACTERS.get(_local(element), "")


def _styled(text: str, paragraph: Element, style: _Style) -> list[Block]:
    if style.is_code or _has_fixed_pitch(paragraph):
        return [Block(text, Kind.CODE)]
    if len(text) < 300 and (prominence := style.prominence or _large_size(paragraph)):
        return [Block(text, prominence=prominence)]
    return [Block(line.strip()) for line in text.split("\n") if line.strip()]


def _has_fixed_pitch(paragraph: Element) -> bool:
    """Return whether every run of text sets a fixed-pitch font."""
    fonts = (next(text.getparent().iter("{*}rFonts"), None) for text in paragraph.iter("{*}t"))
    return all(is_fixed_pitch(_attribute(font, "ascii")) for font in fonts)
