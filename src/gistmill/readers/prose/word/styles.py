"""What a style says about its text, with all that it inherits."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lxml.etree import Element

from gistmill.readers.cleaning.fonts import is_fixed_pitch
from gistmill.readers.cleaning.superscripts import LEAST_RISE
from gistmill.readers.prose.word.package import LOCAL_NAMES, attribute, is_on, number, parse_part

BODY_LEVEL = 10
"""The outline level of what is no heading."""

# Word names its own styles in English in the file, whatever language it shows them in.
_HEADING = re.compile(r"heading (\d)|title")
_CONTENTS = re.compile(r"toc \d|table of figures")
_LABELS = ("caption", "placeholder text")
# The whole name must say so: `Code of Conduct` is no code.
_CODE = re.compile(
    r"(?:(?:source|html|program|inline|sample|исходный|программный|源|程序)[ _-]?)?"
    r"(?:code|preformatted|listing|verbatim|macro|листинг|код|代码)"
    r"(?:[ _-]?(?:block|text|char|listing|sample|example|snippet|line|\d|программы|знак|块))*"
)
_PROPERTIES = [
    f"{{*}}{name}"
    for name in (
        *("outlineLvl", "numId", "ilvl", "framePr"),
        *("sz", "b", "rFonts", "vanish", "vertAlign", "position"),
    )
]
_LONGEST_ANCESTRY = 20  # a damaged file's styles may be based on each other


class Style(NamedTuple):
    level: int = BODY_LEVEL
    """From 1 to 9 for a heading, and 0 for the title."""
    list_id: str = ""
    list_level: int | None = None
    points: float = 0
    is_bold: bool = False
    is_code: bool = False
    is_hidden: bool = False
    is_raised: bool = False
    is_lifted: bool = False
    """Set above the line by a distance, and not as a superscript."""
    is_drop_cap: bool = False
    is_contents: bool = False
    is_label: bool = False
    """A caption's or a placeholder's, which people also type their own text in."""


PLAIN = Style()


def with_property(style: Style, element: Element) -> Style:
    """Return the style with one property of a paragraph or of a run applied."""
    match LOCAL_NAMES[element.tag]:
        case "outlineLvl":
            return style._replace(level=min(number(element) + 1, BODY_LEVEL))
        case "numId":
            return style._replace(list_id=attribute(element))
        case "ilvl":
            return style._replace(list_level=number(element))
        case "sz":
            return style._replace(points=number(element) / 2)
        case "b":
            return style._replace(is_bold=is_on(element))
        case "rFonts" if font := attribute(element, "ascii") or attribute(element, "asciiTheme"):
            return style._replace(is_code=is_fixed_pitch(font))
        case "vanish":
            return style._replace(is_hidden=is_on(element))
        case "vertAlign":
            return style._replace(is_raised=attribute(element) == "superscript")
        case "position":
            return style._replace(is_lifted=number(element) >= LEAST_RISE)
        case "framePr":
            return style._replace(is_drop_cap=attribute(element, "dropCap") in ("drop", "margin"))
    return style


class Styles(dict[str, Style]):
    """The styles by their ids, each worked out when it is first used. The default's id is empty."""

    def __init__(self, part: bytes) -> None:
        self._elements: dict[str, Element] = {}
        for element in parse_part(part).iterchildren("{*}style"):
            self._elements[attribute(element, "styleId")] = element
            is_default = attribute(element, "default") in ("1", "true")
            if is_default and attribute(element, "type") == "paragraph":
                self._elements[""] = element

    def of_run(self, paragraph: Style, properties: Iterable[Element]) -> Style:
        """Return a paragraph's style under a run's character style and its own properties."""
        style = paragraph
        for element in properties:
            if LOCAL_NAMES[element.tag] != "rStyle":
                style = with_property(style, element)
                continue
            own = self[attribute(element)]
            style = style._replace(
                points=own.points or style.points,
                is_bold=own.is_bold or style.is_bold,
                is_code=own.is_code or style.is_code,
                is_hidden=own.is_hidden or style.is_hidden,
                is_raised=own.is_raised,
                is_lifted=own.is_lifted,
                is_label=own.is_label,
            )
        return style

    def __missing__(self, style_id: str) -> Style:
        if style_id not in self._elements:
            return _built_in(style_id)
        ancestry = [self._elements[style_id]]
        while len(ancestry) < _LONGEST_ANCESTRY:
            parent = attribute(ancestry[-1].find("{*}basedOn"))
            if not parent or parent not in self._elements:
                break
            ancestry.append(self._elements[parent])
        style = PLAIN
        for element in reversed(ancestry):
            style = _derived(style, element)
        self[style_id] = style
        return style


# Files from one template share their styles, which outweigh a short document's text.
styles_of = lru_cache(maxsize=8)(Styles)


@lru_cache(maxsize=64)
def _built_in(style_id: str) -> Style:
    """Return what the id of a style that the file does not define stands for, as in `Heading2`."""
    return _named(PLAIN, re.sub(r"(?<=[a-z])(?=\d)", " ", style_id.lower()))


def _derived(parent: Style, element: Element) -> Style:
    # A subtitle is often based on the title, and other text on a caption.
    style = parent._replace(level=parent.level or BODY_LEVEL, is_contents=False, is_label=False)
    for own in element.iter(_PROPERTIES):
        style = with_property(style, own)
    style = _named(style, attribute(element.find("{*}name")).lower())
    # Standards head their annexes with heading 8 or 9, made to look like heading 1.
    if style.level in (8, 9) and parent.level == 1 and style.points == parent.points:
        return style._replace(level=1)
    return style


def _named(style: Style, name: str) -> Style:
    if heading := _HEADING.fullmatch(name):
        return style._replace(level=int(heading[1] or 0))
    return style._replace(
        is_code=style.is_code or _CODE.fullmatch(name) is not None,
        is_contents=_CONTENTS.fullmatch(name) is not None,
        is_label=name in _LABELS,
    )
