"""OpenDocument text and presentations.

`anydoc` would run comments and phonetic guides into the sentences, and miss the text of some
shapes. So it gets a copy that is pruned, and restyled as `anydoc_model` describes.
"""

import io
import math
import re
import zipfile

from lxml import etree
from lxml.etree import Element

from gistmill.readers.cleaning.blocks import LARGE_POINTS
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content, Encrypted, Unreadable
from gistmill.readers.prose.office.anydoc_model import TOO_LARGE, restyled_blocks
from gistmill.readers.prose.office.paragraphs import (
    compose_deck,
    require_text_beside_images,
)

_OFFICE, _TEXT, _STYLE, _DRAW, _SLIDE, _FO, _SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in (
        *("office", "text", "style", "drawing", "presentation"),
        *("xsl-fo-compatible", "svg-compatible"),
    )
)
_WRITER = "{urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0}"
_UNREAD = (
    *("{*}annotation", f"{_SVG}title", f"{_SVG}desc", f"{_OFFICE}binary-data"),
    *(f"{_TEXT}{name}" for name in ("ruby-text", "number", "placeholder", "table-of-content")),
    f"{_TEXT}execute-macro",  # Word's older kind of placeholder is a button
)
_WRAPPERS = (f"{_DRAW}a", f"{_TEXT}numbered-paragraph")
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h", f"{_TEXT}list")
_BODIES = (f"{_OFFICE}text", f"{_TEXT}section", f"{_DRAW}text-box", "{*}table-cell")
_MARGIN_CLASSES = ("page-number", "date-time", "footer", "header")
_LENGTH = re.compile(r"(-?\d+(?:\.\d+)?)(pt|cm|mm|in)")
_POINTS = {"pt": 1, "cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72}
# The library's own limits. To apply them first keeps a tree that it would refuse out of memory.
_MOST_BYTES, _MOST_TAGS = 128 << 20, 4_000_000


def read(content: bytes) -> Content:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _part(archive, "META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise Encrypted()
        parts = {name: _part(archive, name) for name in ("content.xml", "styles.xml")}
        title = _part(archive, "meta.xml").findtext("*/{*}title")
    root = parts["content.xml"]
    is_deck = root.find(f"*/{_OFFICE}presentation") is not None
    _prune(root)
    _frame_shapes(root)
    for slide in root.iterfind(f"*/*/{_DRAW}page"):
        _arrange(slide)
    for part in parts.values():
        for properties in part.iter(f"{_STYLE}text-properties"):
            _restyle(properties, is_deck)
    blocks = restyled_blocks(_packed(parts), "odp" if is_deck else "odt")
    require_text_beside_images(blocks, root.find(f".//{_DRAW}image") is not None)
    return compose_deck(blocks) if is_deck else compose(blocks, title or "")


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return Element("missing")
    too_long = archive.getinfo(name).file_size > _MOST_BYTES
    if too_long or (part := archive.read(name)).count(b"<") > _MOST_TAGS:
        raise Unreadable(TOO_LARGE)
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _packed(parts: dict[str, Element]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, etree.tostring(part, encoding="utf-8"))
    return file.getvalue()


def _prune(root: Element) -> None:
    for element in root.iter(f"{_TEXT}section", f"{_DRAW}frame", f"{_WRITER}content-control"):
        is_prompt = element.get(f"{_WRITER}showing-place-holder") == "true"
        is_hidden = is_prompt or element.get(f"{_TEXT}display") == "none"
        if is_hidden or element.get(f"{_SLIDE}class") in _MARGIN_CLASSES:
            element.tag = "unread"
    etree.strip_elements(root, "unread", *_UNREAD, with_tail=False)
    etree.strip_tags(root, *_WRAPPERS)
    # A cell that stands for a million equal ones would take gigabytes, and says no more than one.
    etree.strip_attributes(root, "{*}number-rows-repeated", "{*}number-columns-repeated")


def _frame_shapes(root: Element) -> None:
    """Make every shape with text a text box, and anchor those of the page in a paragraph."""
    for shape in list(root.iter(f"{_DRAW}*")):
        paragraphs = list(shape.iterchildren(_PARAGRAPHS))
        if paragraphs and shape.tag not in (f"{_DRAW}text-box", f"{_DRAW}image"):
            shape.tag = f"{_DRAW}frame"
            etree.SubElement(shape, f"{_DRAW}text-box").extend(paragraphs)
    for body in list(root.iter(_BODIES)):
        for shape in list(body.iterchildren(f"{_DRAW}*")):
            shape.addprevious(anchor := Element(f"{_TEXT}p"))
            anchor.append(shape)


def _arrange(slide: Element) -> None:
    """Put the shapes in reading order, and leave out the slide's number."""
    etree.strip_elements(slide, f"{_TEXT}page-number", with_tail=False)
    for shape in slide.iterfind(f"*[@{_SLIDE}class='title']"):
        etree.strip_tags(shape, f"{_TEXT}list", f"{_TEXT}list-item", f"{_TEXT}list-header")
    slide[:] = sorted(slide, key=_corner)


def _corner(shape: Element) -> tuple[float, float]:
    """Return the top and left of a shape, or of a group's first shape."""
    corners = (
        (_points(part.get(f"{_SVG}y")), _points(part.get(f"{_SVG}x")))
        for part in shape.iter(f"{_DRAW}*")
        if part.get(f"{_SVG}y")
    )
    return min(corners, default=(math.inf, 0))


def _points(length: str | None) -> float:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS[match[2]] if match else 0


def _restyle(properties: Element, is_deck: bool) -> None:
    """Set only what the style sets itself, so that it inherits the rest."""
    points = _points(properties.get(f"{_FO}font-size"))
    position = properties.get(f"{_STYLE}text-position")
    display = properties.get(f"{_TEXT}display")
    properties.attrib.clear()
    if points and not is_deck:  # all type on a slide is large
        properties.set(f"{_FO}font-weight", "bold" if points >= LARGE_POINTS else "normal")
    if position:
        is_raised = re.match(r"super|[1-9]", position)
        properties.set(f"{_FO}font-style", "italic" if is_raised else "normal")
    if display:
        line = "solid" if display == "none" else "none"
        properties.set(f"{_STYLE}text-line-through-style", line)
