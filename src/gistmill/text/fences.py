"""Code in a text stands between two fences of backticks, as in Markdown."""

import re

_FENCE = re.compile("`{3,}")


def fenced(code: str) -> str:
    """Return a listing between fences that are longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in _FENCE.findall(code))])
    return f"{fence}\n{code}\n{fence}"


def listings(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each listing. A text of nothing else has none: it is the text."""
    found: list[tuple[int, int]] = []
    opening = None
    for fence in _FENCE.finditer(text) if "```" in text else ():
        if opening is None:
            opening = fence
        elif len(fence[0]) >= len(opening[0]):
            found.append((opening.start(), fence.end()))
            opening = None
    is_all = len(found) == 1 and text[found[0][0] : found[0][1]] == text.strip()
    return [] if is_all else found


def code_of(text: str) -> str:
    """Return the lines of a text's listings, without fences."""
    return "\n".join(text[start:end].replace("`", " ") for start, end in listings(text))
