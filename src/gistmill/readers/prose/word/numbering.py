"""The numbers that Word puts before paragraphs. A file holds only the rules for counting them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from lxml.etree import Element

from gistmill.readers.prose.word.numerals import numeral
from gistmill.readers.prose.word.package import attribute, number, parse_part
from gistmill.readers.prose.word.styles import Style, Styles

_PLACE = re.compile(r"%([1-9])")
_LEVELS = 9
_LONGEST_PATTERN = 100


@dataclass(frozen=True, slots=True)
class _Level:
    pattern: str = ""
    """Such as `%1.%2`, where `%2` stands for the count of the second level."""
    form: str = "decimal"
    start: int = 1
    restarts_after: int = _LEVELS
    """The deepest level, counted from 1, whose paragraphs start this one's count again."""
    is_all_digits: bool = False
    style_id: str = ""


@dataclass(frozen=True, slots=True)
class _List:
    levels: dict[int, _Level]
    counts: dict[int, int]
    """Shared by the lists of one definition, since they continue each other."""
    restarts: dict[int, int] = field(default_factory=dict)
    """The count that a level takes at its first paragraph in this list."""


class Numbering:
    """Takes a document's numbered paragraphs in their order."""

    def __init__(self, part: bytes, styles: Styles) -> None:
        self._part = part
        self._styles = styles
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def next_label(self, style: Style, style_id: str) -> str:
        """Count a paragraph, and return what stands before it, unless that is a bullet."""
        if style.list_id not in self._lists:
            self._lists[style.list_id] = self._list(style.list_id)
        own = self._lists[style.list_id]
        depth = style.list_level
        if depth is None:
            depth = next((at for at, of in own.levels.items() if of.style_id == style_id != ""), 0)
        if depth not in own.levels:
            return ""
        _count(own, depth)
        return "" if own.levels[depth].form == "bullet" else _label(own, own.levels[depth])

    @cached_property
    def _elements(self) -> dict[tuple[str, str], Element]:
        root = parse_part(self._part)
        return {
            (kind, attribute(element, f"{kind}Id")): element
            for kind in ("num", "abstractNum")
            for element in root.iterchildren(f"{{*}}{kind}")
        }

    def _children(self, kind: str, key: str, name: str) -> list[Element]:
        element = self._elements.get((kind, key))
        return [] if element is None else list(element.iterchildren(f"{{*}}{name}"))

    def _definition_id(self, list_id: str) -> str:
        return "".join(map(attribute, self._children("num", list_id, "abstractNumId")))

    def _list(self, list_id: str) -> _List:
        definition = self._definition_id(list_id)
        for link in self._children("abstractNum", definition, "numStyleLink"):
            definition = self._definition_id(self._styles[attribute(link)].list_id)
        levels = self._children("abstractNum", definition, "lvl")
        restarts = {}
        for override in self._children("num", list_id, "lvlOverride"):
            levels += override.iterchildren("{*}lvl")
            for start in override.iterchildren("{*}startOverride"):
                restarts[number(override, "ilvl")] = number(start)
        by_depth = {at: _level(own) for own in levels if (at := number(own, "ilvl")) < _LEVELS}
        return _List(by_depth, self._counts[definition], restarts)


def _level(element: Element) -> _Level:
    return _Level(
        attribute(element.find("{*}lvlText"))[:_LONGEST_PATTERN],
        attribute(element.find("{*}numFmt")),
        number(element.find("{*}start"), default=1),
        number(element.find("{*}lvlRestart"), default=_LEVELS),
        element.find("{*}isLgl") is not None,
        attribute(element.find("{*}pStyle")),
    )


def _count(own: _List, depth: int) -> None:
    for at, level in own.levels.items():
        if at < depth:  # a level that was skipped shows its first number, and has used it up
            own.counts.setdefault(at, level.start)
        elif at > depth and depth < level.restarts_after:
            own.counts.pop(at, None)
    following = own.counts[depth] + 1 if depth in own.counts else own.levels[depth].start
    own.counts[depth] = own.restarts.pop(depth, following)


def _label(own: _List, level: _Level) -> str:
    def written(place: re.Match[str]) -> str:
        at = int(place[1]) - 1
        shown = own.levels.get(at, _Level())
        return numeral(own.counts.get(at, shown.start), "" if level.is_all_digits else shown.form)

    return _PLACE.sub(written, level.pattern).strip()
