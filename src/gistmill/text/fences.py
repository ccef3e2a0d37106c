"""Code in a text stands between two lines of backticks, as in Markdown."""

import re

_TICKS = re.compile("`+")


def fenced(code: str) -> str:
    """Return a listing between fences that are longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in _TICKS.findall(code))])
    return f"{fence}\n{code}\n{fence}"
