"""Blocks from the document model of `office_oxide`, which parses PowerPoint and legacy Word."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import office_oxide

from gistmill.readers.cleaning.blocks import Block, table_row
from gistmill.readers.cleaning.superscripts import Run

Node = dict[str, Any]


def parse(content: bytes, kind: Literal["doc", "ppt", "pptx"]) -> Node:
    with office_oxide.Document.from_bytes(content, kind) as document:
        model = document.to_ir()
    if model["metadata"].get("text_truncated"):
        raise ValueError("a part of its text is missing")
    return model


def blocks_of(nodes: Iterable[Node], read: Callable[[Node], list[Block]]) -> Iterator[Block]:
    """Return the blocks that `read` makes of the paragraphs and headings, but of no comment."""
    for node in nodes:
        if node.get("type") in ("paragraph", "heading"):
            yield from read(node)
        elif "rows" in node:
            for row in node["rows"]:
                yield from table_row([list(blocks_of([cell], read)) for cell in row["cells"]])
        elif not (node.get("author") or node.get("marker") == "comment"):
            yield from blocks_of(_children(node), read)


def has_images(nodes: Iterable[Node]) -> bool:
    return any(node.get("type") == "image" or has_images(_children(node)) for node in nodes)


def runs_of(node: Node) -> Iterator[Run]:
    for span in node["content"]:
        text = "\n" if span["type"] == "line_break" else span.get("text", "")
        points = (span.get("font_size_half_pt") or 0) / 2
        yield Run(text, span.get("vertical_align") == "superscript", points)


def _children(node: Node) -> Iterator[Node]:
    for key in ("elements", "content", "items", "rows", "cells"):
        yield from node.get(key) or ()
    if nested := node.get("nested"):
        yield nested
