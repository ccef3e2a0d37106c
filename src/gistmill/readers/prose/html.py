"""Web pages, without what their site puts around them."""

from gistmill.readers.cleaning.blocks import Block, heading_prominence
from gistmill.readers.cleaning.compose import compose
from gistmill.readers.document import Content
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings
from gistmill.readers.web.article import narrow_to_content
from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.furniture import leave_out_furniture, leave_out_menus
from gistmill.readers.web.sizes import Sizes
from gistmill.readers.web.title import title_of
from gistmill.readers.web.tree import parse


def extract(entry: Entry, settings: InputSettings) -> Content:
    root = parse(entry.text(settings))
    sizes = Sizes(root)
    links = sizes[root].links
    leave_out_furniture(root, sizes)
    leave_out_menus(root, sizes)
    title = title_of(root, sizes)
    narrow_to_content(root, sizes, links - sizes[root].links)
    blocks = html_blocks(root, without={*sizes.left_out, *title.repeats, title.heading})
    is_shown = any(block.text == title.text for block in blocks[:3])
    if title.heading is None and (is_shown or not (title.text and blocks)):
        return compose(blocks, title.text)
    # As the first and highest heading it cannot lose to another, but a sentence is no heading.
    top = Block(title.text.rstrip(".。"), prominence=heading_prominence(0))
    content = compose([top, *blocks], top.text)
    return content._replace(title=content.title + title.text[len(top.text) :])
