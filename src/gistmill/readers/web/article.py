"""Narrows a page to its content. Only an article loses prose: its comments, teasers and such."""

import re
from collections import Counter

from lxml.etree import Element

from gistmill.readers.web.furniture import leave_out_extras
from gistmill.readers.web.names import kind_of
from gistmill.readers.web.sizes import SHORTEST_ARTICLE, Size, Sizes, is_section
from gistmill.readers.web.tables import holds_code_or_data, holds_data
from gistmill.readers.web.tree import AFTER_END, TEXT_BLOCKS

_ARTICLE_TYPE = re.compile(r"(?:News|Scholarly|/)Article|BlogPosting")
_OTHER_TYPE = re.compile(r"DiscussionForumPosting|QAPage|FAQPage|TechArticle")
_PUBLISHED = re.compile(r"(?i)published_time|pub(?:lish)?[-_]?date")
_ARTICLE_MARKS = (
    "//meta[@property='og:type'][@content='article']",
    "//@itemprop[contains(., 'articleBody')]",
    "//@class[contains(., 'entry-content')]",
)
_LINKS_OF_A_SITE = 20


def narrow_to_content(root: Element, sizes: Sizes, menu_links: int) -> None:
    """Leave out what is beside the content, on a page that has lost `menu_links` links so far."""
    is_article = _calls_itself_article(root) and sizes[root].running >= SHORTEST_ARTICLE
    if is_article:
        leave_out_extras(root, sizes)
    main = _main(root, sizes, is_article)
    for element in [main, *main.iterancestors()]:
        beside = [*element.itersiblings(preceding=True), *element.itersiblings()]
        beside = [other for other in beside if other.tag not in ("p", "pre", AFTER_END)]
        keeps_sections = element is main and main.tag == "article"
        sizes.leave_out(e for e in beside if not (keeps_sections and is_section(e, sizes)))
    if is_article or (main is root and menu_links >= _LINKS_OF_A_SITE):
        _follow_running_text(main, sizes, is_article)


def _calls_itself_article(root: Element) -> bool:
    types = " ".join(root.xpath("//@itemtype"))
    if _OTHER_TYPE.search(types):
        return False
    names = " ".join(meta.get("property", meta.get("name", "")) for meta in root.iter("meta"))
    return bool(_ARTICLE_TYPE.search(types) or _PUBLISHED.search(names)) or any(
        map(root.xpath, _ARTICLE_MARKS)
    )


def _main(root: Element, sizes: Sizes, is_article: bool) -> Element:
    """Return the one element that is marked as the content, if it holds enough of the text."""
    marks = [("//main | //@role[.='main']/..", 0.2)]
    if is_article:  # elsewhere an <article> may be one post of a thread, or one chapter
        marks.append(("//article", 0.5))
    for path, share in marks:
        marked: list[Element] = [e for e in root.xpath(path) if not sizes.is_left_out(e)]
        if len(marked) == 1 and sizes[marked[0]].unlinked > share * sizes[root].unlinked:
            return marked[0]
    return root


def _follow_running_text(node: Element, sizes: Sizes, is_article: bool) -> None:
    """Go down while one child has most of the running text, and leave out what surrounds it."""
    while children := sizes.children(node):
        core = max(children, key=lambda child: sizes[child].running)
        if sizes[core].running < SHORTEST_ARTICLE or 2 * sizes[core].running <= sizes[node].running:
            return
        if core.tag in TEXT_BLOCKS or (core.tag == "table" and holds_data(core)):
            return
        others = _small_neighbours(core, children, sizes)
        # Among paragraphs, another part is a note or a section.
        if is_article and not any(child.tag == "p" and sizes[child].running for child in children):
            above = set(children[: children.index(core)])
            others = [e for e in others if not (e in above and _is_lead(sizes[e]))]
            sizes.leave_out(e for e in others if not is_section(e, sizes))
        else:
            sizes.leave_out(e for e in others if _is_navigation(sizes[e]))
        node = core


def _small_neighbours(core: Element, children: list[Element], sizes: Sizes) -> list[Element]:
    """Return those that are unlike the core, and small beside it even together with their like."""
    kinds = {child: kind_of(child) if child.get("class") else child for child in children}
    together: Counter[object] = Counter()
    for child, kind in kinds.items():
        together[kind] += sizes[child].text
    return [
        child
        for child, kind in kinds.items()
        if 4 * together[kind] <= sizes[core].text
        and child.tag not in TEXT_BLOCKS
        and child.tag != AFTER_END
        and not (kind_of(child) == kind_of(core) and sizes[child].running)
        and not holds_code_or_data(child)
    ]


def _is_lead(size: Size) -> bool:
    """Return whether a part above the text is little but running text, as a summary is."""
    return 5 * size.running > 4 * size.text


def _is_navigation(size: Size) -> bool:
    return not size.running and 3 * size.linked > size.text
