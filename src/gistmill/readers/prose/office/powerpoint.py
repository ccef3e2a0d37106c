"""PowerPoint: each slide's title, its body, its other shapes, and then the speaker's notes."""

import io
import re
import zipfile
from typing import Literal
from xml.parsers import expat

from gistmill.readers.cleaning.blocks import Block, heading_prominence
from gistmill.readers.document import Content, Unreadable
from gistmill.readers.prose.office.anydoc_model import TOO_LARGE, plain_blocks
from gistmill.readers.prose.office.oxide_model import Node, blocks_of, has_images, parse, runs_of
from gistmill.readers.prose.office.paragraphs import (
    compose_deck,
    paragraph,
    require_text_beside_images,
)

_MARGIN_ROLES = ("dt", "ftr", "hdr", "sldNum")
_MOST_XML_BYTES = 50_000_000  # the library's model can take 30 times as much
_SLIDE_NUMBER = "*"  # stands for that field in a `.ppt`
_CHART_LABEL = re.compile(r"^(?:Title|Categories): ")


def read(content: bytes, kind: Literal["ppt", "pptx"]) -> Content:
    if kind == "pptx":
        _require_sound_parts(content)
    # In a `.ppt`, `office_oxide` misses text boxes often, and `anydoc` rarely finds no slide.
    blocks = plain_blocks(content, kind) if kind == "ppt" else []
    blocks = [block for block in blocks if block.text != _SLIDE_NUMBER]
    return compose_deck(blocks or _slide_blocks(content, kind))


def _require_sound_parts(content: bytes) -> None:
    """Refuse too much markup, and a slide that breaks off, which the library would half read."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > _MOST_XML_BYTES:
            raise Unreadable(TOO_LARGE)
        for part in parts:
            if part.filename.startswith(("ppt/slides/", "ppt/notesSlides/")):
                expat.ParserCreate().Parse(archive.read(part), True)


def _slide_blocks(content: bytes, kind: Literal["ppt", "pptx"]) -> list[Block]:
    slides = [section for section in parse(content, kind)["sections"] if not _is_master(section)]
    blocks: list[Block] = []
    for slide in slides:
        shapes = sorted(slide["elements"], key=_rank)
        blocks += blocks_of([*shapes, *(slide.get("speaker_notes") or ())], _paragraph)
    require_text_beside_images(blocks, has_images(slides))
    return blocks


def _is_master(section: Node) -> bool:
    """The library appends the template's own text, under a title that is no heading."""
    has_heading = any(node["type"] == "heading" for node in section["elements"])
    return section.get("title") == "Slide Master" and not has_heading


def _rank(shape: Node) -> tuple[bool, bool]:
    """The library orders shapes from the top down, but puts those that the layout places last."""
    return shape["type"] != "heading", shape["type"] == "text_box"


def _paragraph(node: Node) -> list[Block]:
    if node.get("placeholder_role") in _MARGIN_ROLES:
        return []
    runs = [run._replace(points=0) for run in runs_of(node)]  # all type on a slide is large
    if node["type"] == "heading":
        return paragraph(runs, heading_prominence(1))
    if len(runs) == 1 and not node["content"][0].get("font_size_half_pt"):
        # The library describes a chart in English, in lines that have no size of type.
        runs = [runs[0]._replace(text=_CHART_LABEL.sub("", runs[0].text))]
    return paragraph(runs)
