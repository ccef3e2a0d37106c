"""What a font's name says about the text set in it."""

import re
from functools import lru_cache

_FIXED_PITCH = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|code|nimbusmon|(cm|sf|ec|tx)(i|sl)?tt"
)


@lru_cache(maxsize=1024)
def is_fixed_pitch(font: str) -> bool:
    """Return whether a font is of the kind that code is set in."""
    return _FIXED_PITCH.search(font.lower().replace("unicode", "")) is not None
