"""What a font's name says about the text set in it, and what its nameless glyphs stand for."""

import re
from functools import lru_cache

from gistmill.readers.cleaning.hyphens import is_word

UNKNOWN_GLYPH = "\ufffd"
# What comes out for a ligature whose font does not say which letters it has.
_STRAY = re.compile(f"[\x01-\x08\x0b-\x1f↵{UNKNOWN_GLYPH}]")
_WORD_WITH_STRAY = re.compile(rf"(?<![A-Za-z])([A-Za-z]{{0,20}}){_STRAY.pattern}([a-z]{{0,20}})")
_LIGATURES = ("fi", "ff", "fl", "ffi", "ffl", "ti", "tt", "ft")

_FIXED_PITCH = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|code|nimbusmon|(cm|sf|ec|tx)(i|sl)?tt"
)
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|[-,]bd|(cm|sf|ec)(ss)?bx|cmb\d|Lin\w+TB")


@lru_cache(maxsize=1024)
def is_fixed_pitch(font: str) -> bool:
    """Return whether a font is of the kind that code is set in."""
    return _FIXED_PITCH.search(font.lower().replace("unicode", "")) is not None


@lru_cache(maxsize=1024)
def is_bold(font: str) -> bool:
    return _BOLD.search(font) is not None


def with_ligatures(text: str) -> str:
    """Return the text with a ligature for each stray character where that makes a word."""
    return _WORD_WITH_STRAY.sub(_spelt, text) if _STRAY.search(text) else text


def _spelt(match: re.Match[str]) -> str:
    head, tail = match.groups()
    words = (head + ligature + tail for ligature in _LIGATURES if head or tail)
    return next(filter(is_word, words), match[0])
