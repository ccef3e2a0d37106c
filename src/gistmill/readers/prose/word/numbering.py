"""The numbers that Word puts before paragraphs. A file holds only the rules for counting them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase

from lxml.etree import Element

from gistmill.readers.prose.word.package import attribute, number, parse_part
from gistmill.readers.prose.word.styles import Style, Styles

_PLACE = re.compile(r"%([1-9])")
_LEVELS = 9
_LONGEST_PATTERN = 100
_RUSSIAN = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"
_ALPHABETS = {
    "upperLetter": ascii_uppercase,
    "lowerLetter": ascii_uppercase.lower(),
    "russianUpper": _RUSSIAN,
    "russianLower": _RUSSIAN.lower(),
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40,
    "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_CHINESE = "零一二三四五六七八九"
_COUNTED_IN_CHINESE = ("chineseCounting", "taiwaneseCounting", "japaneseCounting")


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


def numeral(count: int, form: str) -> str:
    """Return a count in a `numFmt`, or in digits if the format is a rare one.

    >>> [numeral(14, form) for form in ("upperRoman", "lowerLetter", "chineseCounting")]
    ['XIV', 'n', '十四']
    """
    if form == "none":
        return ""
    if 0 < count < 1000:
        if alphabet := _ALPHABETS.get(form):
            rounds, at = divmod(count - 1, len(alphabet))
            return alphabet[at] * (rounds + 1)
        if form in ("upperRoman", "lowerRoman"):
            return _roman(count) if form == "upperRoman" else _roman(count).lower()
        if form.startswith(_COUNTED_IN_CHINESE):
            return _chinese(count)
    return f"{count:02}" if form == "decimalZero" else str(count)


def _roman(count: int) -> str:
    letters = ""
    for letter, value in _ROMAN.items():
        times, count = divmod(count, value)
        letters += letter * times
    return letters


def _chinese(count: int) -> str:
    places = zip(map(int, f"{count:03}"), ("百", "十", ""), strict=True)
    text = "".join(_CHINESE[digit] + unit if digit else "零" for digit, unit in places)
    return text.strip("零").removeprefix("一" if 10 <= count < 20 else "")
