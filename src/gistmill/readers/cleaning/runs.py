"""A paragraph's text, from the runs that an office file stores it in."""

from collections.abc import Iterable
from typing import NamedTuple

from gistmill.readers.cleaning.superscripts import raised

LEAST_RISE = 5
"""In half-points, for a superscript. Less only evens out a baseline."""
_LOOK_BACK = 40


class Run(NamedTuple):
    text: str
    is_raised: bool = False
    points: float = 0
    """The size of the type, or 0 where that is unknown or says nothing."""


def text_of(runs: Iterable[Run]) -> str:
    """Return the runs' text without the marks of footnotes. A mark may span several runs."""
    parts, before, mark = [], "", ""
    for run in [*runs, Run("")]:
        if run.is_raised:
            mark += run.text
        else:
            parts.append(raised(before, mark) + run.text if mark else run.text)
            before, mark = (before + parts[-1])[-_LOOK_BACK:], ""
    return "".join(parts)
