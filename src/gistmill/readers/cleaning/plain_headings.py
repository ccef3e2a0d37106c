"""The headings of a plain text: underlined, opened with `#`, or numbered and alone on a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import ends_sentence, heading_prominence, is_prose, word_count
from gistmill.readers.cleaning.clauses import NUMBER, number_of, numbered_headings

_RULE = r"""([-=~^*+#"'`])\1{2,}[ \t]*(?=\n|\Z)"""
_UNDERLINE = re.compile(rf"\n{_RULE}")
_OVERLINE = re.compile(_RULE)
_HASHED = re.compile(r"\n(?:(```|~~~)|(#{1,6}) +(\S.*))")
_NUMBERED = re.compile(rf"(?m)\n[ \t\f\u3000]*+(?![a-zа-я\s])(?={NUMBER})")
_BLANK_LINE = re.compile(r"\n\s*\n")
_LOWEST_MARKED = 6
_TEXT = "…"  # stands for whatever lies between two numbered lines


class Heading(NamedTuple):
    start: int
    end: int
    prominence: float


def marked_headings(text: str) -> list[Heading]:
    """Return the headings that are underlined or opened with `#`, in order."""
    return sorted(
        {heading.start: heading for heading in (*_underlined(text), *_hashed(text))}.values()
    )


def plain_headings(text: str) -> list[Heading]:
    """Return all the headings, in order."""
    by_end = {heading.end: heading for heading in (*_numbered(text), *marked_headings(text))}
    return sorted(by_end.values())


def _underlined(text: str) -> Iterator[Heading]:
    """As in reStructuredText, each new style of line stands below those before it."""
    levels: dict[tuple[str, bool], int] = {}
    for rule in _UNDERLINE.finditer(text):
        start = text.rfind("\n", 0, rule.start()) + 1
        line, above = text[start : rule.start()], _line_above(text, start)
        words = line.strip()
        is_overlined = _OVERLINE.fullmatch(above) is not None
        # A rule under a paragraph or a table's header is no underline.
        is_alone = is_overlined or not above.strip() or ends_sentence(above)
        fits = 2 * len(rule[0]) > len(words) and "   " not in words and rule[1] * 3 != "```"
        if is_alone and fits and _is_label(words):
            level = levels.setdefault((rule[1], is_overlined), len(levels) + 1)
            start += line.index(words)
            yield Heading(start, start + len(words), heading_prominence(min(level, _LOWEST_MARKED)))


def _hashed(text: str) -> Iterator[Heading]:
    """A comment starts with `#` too, but it has code or more comments against it."""
    is_fenced = False
    for match in _HASHED.finditer(f"\n{text}"):
        is_fenced ^= bool(match[1])
        if match[1] or is_fenced:
            continue
        words, above = match[3].rstrip("# \t"), _line_above(text, match.start())
        below = text[match.end() : match.end() + 200].partition("\n")[0]
        is_deeper = below.startswith(f"{match[2]}#")
        leads = not below.strip() or is_deeper or (is_prose(below) and below[0] != "#")
        is_apart = not above.strip() or (len(match[2]) > 1 and not above.startswith(match[2]))
        is_command = match.start() > 0 and words[:1].islower()
        if is_apart and ((leads and not is_command) or len(match[2]) > 1) and _is_label(words):
            start = match.start(3) - 1
            yield Heading(start, start + len(words), heading_prominence(len(match[2])))


def _numbered(text: str) -> Iterator[Heading]:
    starts = [match.start() for match in _NUMBERED.finditer(f"\n{text}")]
    starts = [start for start in starts if _may_open(_line_above(text, start))]
    places, paragraphs = [], []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, _, rest = text[start:end].partition("\n")
        if _is_wrapped(line, rest.partition("\n")[0]):
            line, rest = f"{line}…", "".join(_BLANK_LINE.split(rest, maxsplit=1)[1:])
        places.append(start + len(line) - len(line.lstrip()))
        paragraphs.append(line.strip())
        if rest.strip():
            places.append(end)
            paragraphs.append(_TEXT)
    for at, rank in numbered_headings(paragraphs).items():
        end = places[at] + len(paragraphs[at])
        yield Heading(places[at], end, heading_prominence(_LOWEST_MARKED) - rank / 10)


def _may_open(above: str) -> bool:
    """Return whether a number after this line could be other than the next word of a sentence."""
    words = above.strip()
    return len(words) < 40 or not words[-1].isalpha() or number_of(words) is not None


def _is_wrapped(line: str, below: str) -> bool:
    words = below.strip()
    is_full = len(line) > 40 and len(line) + len(words.partition(" ")[0]) >= len(below)
    return bool(words) and (words[0].islower() or is_full)


def _line_above(text: str, start: int) -> str:
    return text[text.rfind("\n", 0, start - 1) + 1 : start - 1] if start else ""


def _is_label(words: str) -> bool:
    is_sentence = words.endswith((".", "。")) and is_prose(words)
    return 0 < word_count(words[:200]) < 20 and not is_sentence and words[-1] not in ",;，"
