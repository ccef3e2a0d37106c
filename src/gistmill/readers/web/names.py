"""What an element is called: the words of its tag, classes, role and id."""

import re
from functools import lru_cache

from lxml.etree import Element

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_STATES = frozenset({"has", "no", "with", "without"})
# These say where a part stands or what shape it has, and nothing of its subject.
_LAYOUT = frozenset({
    "site", "page", "post", "entry", "article", "js", "top", "bottom", "left", "right", "inline",
    "header", "bar", "box", "block", "container", "wrap", "wrapper", "widget", "module", "slot",
    "unit", "area", "notice", "message", "popup", "modal", "overlay", "banner", "button", "buttons",
    "icons", "links", "tools", "list", "posts", "articles", "stories", "bio", "info", "social",
    "label", "embed", "embedded",
})  # fmt: skip


def names_of(element: Element) -> frozenset[str]:
    return _words(_called(element))


def is_only_called(element: Element, words: frozenset[str]) -> bool:
    """Return whether a name says no more than these words: `share-bar`, but not `market-share`."""
    names = map(_words, _called(element).split())
    return any(name & words and name - words <= _LAYOUT for name in names)


def kind_of(element: Element) -> tuple[object, str]:
    """Return what the posts of a thread or the sections of a manual have in common."""
    return element.tag, next(iter(element.get("class", "").split()), "").rstrip("0123456789")


def _called(element: Element) -> str:
    tag, classes = element.tag, element.get("class", "")
    # The id of a section is made of its heading's words.
    has_own_id = tag in ("div", "ul", "table") and "sect" not in classes
    own_id = element.get("id", "") if has_own_id else ""
    return f"{tag} {classes} {element.get('role', '')} {own_id}"


@lru_cache(maxsize=4096)
def _words(names: str) -> frozenset[str]:
    """`has-sidebar` names what stands beside an element, and so does not count."""
    split = ([word.lower() for word in _WORD.findall(name)] for name in names.split())
    return frozenset(word for words in split if _STATES.isdisjoint(words) for word in words)
