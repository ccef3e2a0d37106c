"""A page's title, as opposed to the name of its site."""

import re
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from lxml.etree import Element, XPath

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
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]{3,}")
_NUMBER = re.compile(r"^(?:Appendix )?[\dA-Z]\d?(?:\.\d+)*\.?\s")
_PROMINENT_TAGS = frozenset({"b", "strong", "big", "font", *HEADINGS})
_TITLE_NAME = re.compile(r"(?i)(?<!sub)(?<!sub[-_])(?:title|headline|heading)")
_FOLLOWING = XPath("following::*[position() < 300]")
_LONGEST_MOTTO = 200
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
        repeats += named[: named.index(best)]
        if (below := _title_below(best, own if shared else declared, sizes)) is not None:
            return Title(_shown(below), below, [*repeats, best])
        return Title(_shown(best), best, repeats)
    if first := [heading for heading in others[:1] if _is_chapter_of(heading, own)]:
        return Title(_shown(first[0]), first[0], repeats)
    tops = [heading for heading in others if heading.tag == "h1"]
    if own and tops and (len(tops) == 1 or not declared):
        best = _over_most_text(tops, root, sizes)
        is_on_top = 2 * sizes.before(best).running <= sizes[root].running
        if (is_on_top and not (shared and declared)) or _overlaps(best, own):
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


def _title_below(heading: Element, declared: str, sizes: Sizes) -> Element | None:
    """Return what shows the rest of the <title> below a heading that is only the site's name.

    Three of four signs must agree: the rest is longer than the heading, stands in a title's usual
    place, is shown word for word, and is made to look like a title.
    """
    name = _key(text_of(heading))
    for cut in [*_SEPARATOR.finditer(declared), *_COLON.finditer(declared)]:
        head, tail = declared[: cut.start()], declared[cut.end() :]
        if name not in (_key(head), _key(tail)):
            continue
        rest = tail if name == _key(head) else head
        usual = tail if cut.re is _COLON and not tail[:1].islower() else head
        signs = (len(_key(rest)) > len(name)) + (rest == usual)
        lines = _lines_below(heading, sizes) if signs else []
        found = [line for line in lines if signs + _signs_of_title(line, rest) >= 3]
        return min(found, key=lambda line: sizes[line].text, default=None)
    return None


def _signs_of_title(line: Element, title: str) -> int:
    text, stems = text_of(line), _stems(title)
    if 2 * len(_stems(text) & stems) <= len(stems):
        return 0
    names = f"{line.get('class', '')} {line.get('id', '')}"
    is_prominent = line.tag in _PROMINENT_TAGS or _TITLE_NAME.search(names) is not None
    return (_key(text) == _key(title)) + is_prominent


def _lines_below(heading: Element, sizes: Sizes) -> list[Element]:
    """Return the short elements that stand alone between a heading and the text."""
    lines = (
        element
        for element in _FOLLOWING(heading)
        if 0 < sizes[element].text < _LONGEST_TITLE
        and not (element.tail or "").strip()
        and not sizes.is_left_out(element)
        and not _is_brand(element)
    )
    end = sizes.before(heading).running + _LONGEST_MOTTO
    return list(takewhile(lambda line: sizes.before(line).running < end, lines))


def _is_chapter_of(heading: Element, title: str) -> bool:
    """Return whether it is `2.1 Pumps`, and the title is `Pumps` or `Pumps (The manual)`."""
    name = _key(_NUMBER.sub("", text_of(heading).strip()))
    return name in _ends(title.partition(" (")[0])


def _stems(text: str) -> set[str]:
    return {word[:4] for word in _WORD.findall(text.lower())}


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
