"""Code in a text stands between two lines of backticks, as in Markdown."""

import re

_TICKS = re.compile("`+")
_FENCE = re.compile(r"^[ \t]*(`{3,})([^`\n]*)$", re.M)


def fenced(code: str) -> str:
    """Return a listing between fences that are longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in _TICKS.findall(code))])
    return f"{fence}\n{code}\n{fence}"


def listings(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each listing. A text of nothing else has none: it is the text."""
    found: list[tuple[int, int]] = []
    opening = None
    for fence in _FENCE.finditer(text) if "```" in text else ():
        if opening is None:
            opening = fence
        elif len(fence[1]) >= len(opening[1]) and not fence[2].strip():
            found.append((opening.start(), fence.end()))
            opening = None
    is_all = len(found) == 1 and text[found[0][0] : found[0][1]].strip() == text.strip()
    return [] if is_all else found


def code_of(text: str) -> str:
    """Return the lines of a text's listings, without fences."""
    return "\n".join(text[start:end].replace("`", " ") for start, end in listings(text))
