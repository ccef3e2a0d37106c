"""A page's title, as opposed to the name of its site."""

import re
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from lxml.etree import Element

from gistmill.readers.cleaning.blocks import IDEOGRAPHS
from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.sizes import SHORTEST_ARTICLE, Sizes
from gistmill.readers.web.tree import HEADINGS, text_of

# Chinese sites part their titles with bare underscores and hyphens.
_SEPARATOR = re.compile(
    rf"\s(?:[-–—·•»>/]|::?)\s|\s?[|｜]\s?|\s?_(?![a-z\d_]|[A-Z]{{2}})|(?<=[{IDEOGRAPHS}])-(?=[{IDEOGRAPHS}])"
)
_COLON = re.compile(r":\s|：")
_NO_WORD = re.compile(r"[\W_]+")
_HOME = re.compile(r"(?:https?:)?//[^/]+/?|\.?/")
_BRAND = re.compile(r"(?i)logo|brand|(?:site|blog)[-_]?(?:name|title)")
_LONGEST_TITLE = 300
_MOST_HEADINGS = 100


class Title(NamedTuple):
    text: str
    """Empty if the page declares none of its own, so that it must be found in the text."""
    heading: Element | None
    """The heading that shows it."""
    repeats: list[Element]
    """The headings above the text that show it once more, or show the site's name."""


def title_of(root: Element, sizes: Sizes) -> Title:
    """A <title> joins the page's own to the site's name in either order. Both may be headings."""
    declared = _spaced(root.findtext(".//title") or "")
    shared = _meta(root, "og:title") or _meta(root, "dc.title")
    headings = [h for h in islice(root.iter(*HEADINGS), _MOST_HEADINGS) if text_of(h).strip()]
    keys = {heading: _key(text_of(heading)) for heading in headings}
    opening = list(takewhile(lambda h: sizes.before(h).running < SHORTEST_ARTICLE, headings))
    site = {_key(_meta(root, "og:site_name")), *(keys[h] for h in opening[:1] if _is_brand(h))}
    ends = _ends(shared) | _ends(declared)
    if _key(shared) in _ends(declared):  # what the <title> adds to it is the site's, if shorter
        site |= {end for end in ends - _ends(shared) if len(end) < len(_key(shared))}
    own = _without_site(shared, site) or _without_site(declared, site, guess=True)
    others = [heading for heading in headings if keys[heading] not in site]
    repeats = [heading for heading in opening if keys[heading] in site]
    if named := [heading for heading in others if keys[heading] in ends]:
        best = _over_most_text(named, root, sizes)
        return Title(_shown(best), best, repeats + named[: named.index(best)])
    tops = [heading for heading in others if heading.tag == "h1"]
    if own and tops and (len(tops) == 1 or not declared):
        best = _over_most_text(tops, root, sizes)
        if not (shared and declared) or _overlaps(best, own):
            return Title(_shown(best), best, repeats)
    if own or not set(opening).isdisjoint(others):
        return Title(own, None, repeats)
    return Title(declared, None, [])  # a site's first page has no other title


def _ends(title: str) -> set[str]:
    """Return the keys of the title, and of all that stands before or after a separator in it."""
    cuts = [*_SEPARATOR.finditer(title), *_COLON.finditer(title)]
    parts = [title, *(title[: cut.start()] for cut in cuts), *(title[cut.end() :] for cut in cuts)]
    return set(map(_key, parts)) - {""}


def _without_site(title: str, site: set[str], guess: bool = False) -> str:
    """Drop the parts that are known to name the site, or on a `guess` the short last ones."""
    for cut in [*_SEPARATOR.finditer(title), *_COLON.finditer(title)]:
        if _key(title[: cut.start()]) in site:
            return title[cut.end() :]
        if _key(title[cut.end() :]) in site:
            return title[: cut.start()]
    if _key(title) in site:
        return ""
    cuts = (cut.start() for cut in _SEPARATOR.finditer(title))
    return title[: next((at for at in cuts if guess and 2 * at > len(title)), None)]


def _over_most_text(headings: list[Element], root: Element, sizes: Sizes) -> Element:
    """Return the heading with the most text before the next: a site's name has only a motto."""
    headings = [heading for heading in headings if not sizes.is_left_out(heading)] or headings
    starts = [*(sizes.before(heading).text for heading in headings), sizes[root].text]
    below = [
        end - start - sizes[h].text
        for h, (start, end) in zip(headings, pairwise(starts), strict=True)
    ]
    return headings[max(range(len(below)), key=lambda at: (below[at], at))]


def _is_brand(heading: Element) -> bool:
    near = [heading, *heading.iter("a"), *heading.xpath("parent::*[not(self::body)]")]
    return any(
        _HOME.fullmatch(element.get("href", ""))
        or _BRAND.search(f"{element.get('class', '')} {element.get('id', '')}")
        for element in near
    )


def _overlaps(heading: Element, title: str) -> bool:
    words, others = (set(_NO_WORD.split(text.lower())) for text in (text_of(heading), title))
    return 2 * len(words & others) > len(words | others)


def _meta(root: Element, name: str) -> str:
    found = (m for m in root.iter("meta") if m.get("property", m.get("name", "")).lower() == name)
    return _spaced(next((meta.get("content", "") for meta in found), ""))


def _shown(heading: Element) -> str:
    return " ".join(block.text for block in html_blocks(heading))


def _spaced(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_TITLE]


def _key(text: str) -> str:
    return _NO_WORD.sub("", text.lower())
