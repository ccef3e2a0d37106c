"""From runs of text to blocks, and from a deck's blocks to its content."""

from collections.abc import Sequence

from gistmill.readers.cleaning.blocks import (
    LONGEST_HEADING,
    Block,
    is_prose,
    type_prominence,
    word_count,
)
from gistmill.readers.cleaning.compose import laid_out
from gistmill.readers.cleaning.initials import is_letter
from gistmill.readers.cleaning.listings import with_code_marked
from gistmill.readers.cleaning.superscripts import Run, text_of
from gistmill.readers.document import Content, OnlyImages


def paragraph(runs: Sequence[Run], prominence: float = 0) -> list[Block]:
    """Return a heading as one block, and any other paragraph as a block a line."""
    text = text_of(runs).strip()
    if text and len(text) < LONGEST_HEADING:
        points = min(run.points for run in runs if run.text.strip())
        if prominence := prominence or type_prominence(text, points):
            return [Block(text, prominence=prominence)]
    return [Block(line.strip()) for line in text.split("\n") if line.strip()]


def require_text_beside_images(blocks: Sequence[Block], has_images: bool) -> None:
    if has_images and not any(block.text.strip() for block in blocks):
        raise OnlyImages()


def could_be_title(block: Block) -> bool:
    """Return whether a first block is a heading, or a line that is no sentence or greeting."""
    is_sentence = is_prose(block.text) or block.text.endswith(tuple(".,:。，："))
    is_line = word_count(block.text) > 0 and "\t" not in block.text
    return not is_letter(block.text) and (block.prominence > 0 or (is_line and not is_sentence))


def compose_deck(blocks: Sequence[Block]) -> Content:
    """Keep every slide: they are made of labels, which the rules for covers would remove.

    The title in a deck's properties is mostly its template's, so the first slide gives it.
    """
    if len(blocks) > 1 and could_be_title(blocks[0]):
        return laid_out(blocks[0].text, with_code_marked(blocks[1:]))
    return laid_out("", with_code_marked(blocks))
