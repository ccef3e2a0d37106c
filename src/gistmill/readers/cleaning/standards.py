"""A standard's title, which its cover gives in two places: as a designation and as a subject."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, ends_sentence, is_prose, word_count
from gistmill.readers.cleaning.imprint import is_cover_line
from gistmill.readers.cleaning.notices import is_content_heading, is_legal, speaks_of_itself
from gistmill.readers.cleaning.sections import section_named

_BODIES = (
    r"ISO|IEC|IEEE|ITU-[TRD]|ETSI|EN|BS|DIN|ANSI|ASTM|NIST|FIPS|ECMA|CEN|RFC|GB|[A-Z]{2}\d{0,2}/[TZ]"
    r"|ГОСТ|ОСТ|СТО|СП|СНиП|ПНСТ|РД|ТУ"
)
# A cover's narrow frame or cell breaks a designation into lines.
_GAP = r";?\s{1,3}"
_NUMBER = r"(?:[A-Z]\.)?\d+(?:(?:\.|;?\s?[-–—:];?\s?)\d+){0,5}[a-z]{0,2}"
_VERSION = rf"{_GAP}(?:(?:[Vv]|version )\d+(?:\.\d+){{1,3}}|Rev\.? ?[A-Z\d]{{1,2}})"
_DESIGNATION = re.compile(
    rf"(?<![\w/-])(?:(?:{_BODIES})(?:(?:/|{_GAP})(?:[A-ZА-Я]{{1,4}}|Std)){{0,3}}"
    rf"(?:{_GAP}|-)?{_NUMBER}"
    r"|[A-Z]{2,6}-(?:STD|SPEC|HDBK)-\d+[A-Z]?"
    rf"|(?:\d?[A-Z][A-Z-]{{1,7}} )?T[SR] \d+(?:[. -]\d+){{1,3}}"
    rf"|\d?[A-Z][A-Z-]{{1,7}}(?: [A-Z-]{{2,8}}){{1,2}} \d+(?:[. -]\d+){{0,3}}(?={_VERSION}))"
    rf"(?: \d{{3}}(?:-\d+)*)?(?P<version>{_VERSION})?"
    r"(?: ?\((?:\d{4}-\d\d|\d\d/\d{4}|E)\))?(?!\w)"
    r"|Request for Comments: *(?P<rfc>\d+)"
)
_COMMITTEES = re.compile(r"^(?:[^;]{0,80}(?:Partnership Project|Specification Group)[^;]{0,80}; )+")
_CLAUSE = re.compile(r"\d{1,2}(\.\d+)*\.?\s+[^\W\d]")
_JOINT = re.compile(r" ?([-–—:]) ?")
_YEAR = re.compile(r"[-–—:]\W{0,2}(?:19|20)\d\d")
_COVER_BLOCKS = 40
_LONGEST_SUBJECT = 400
_SUBJECT_WORDS = 15


class _Line(NamedTuple):
    text: str
    """A block's, or that of one of its cells."""
    block: Block


def is_designation(line: str) -> bool:
    """Return whether the line is a standard's number, such as `ISO 9001:2015`, and no more."""
    return _DESIGNATION.fullmatch(line) is not None


def standard_title(blocks: Sequence[Block]) -> tuple[str, list[Block]] | None:
    """Return the title that a standard's cover gives, and the blocks that it makes needless."""
    cover = _cover(blocks)
    lines = [_Line(cell.replace("\n", " "), b) for b in cover for cell in b.text.split("\t")]
    text = "\n".join(line.text for line in lines)
    if (match := _DESIGNATION.search(text)) is None:
        return None
    first, last = text.count("\n", 0, match.start()), text.count("\n", 0, match.end())
    if match["rfc"]:  # two columns of particulars, and then the subject
        designation, subject = f"RFC {match['rfc']}", lines[last + 1 :][-1:]
    else:
        designation = _JOINT.sub(r"\1", " ".join(match[0].replace(";", "").split()))
        subject = _subject(match, lines[:first], lines[last:], _is_a_page(blocks, cover))
        if not _is_credible(subject, lines[first].block, _signs(match, blocks, cover)):
            return None
    if not subject:
        return None
    words = _COMMITTEES.sub("", " ".join(" ".join(line.text for line in subject).split()))
    parts = [line.block for line in lines[first : last + 1] + subject]
    return f"{designation} {words}", parts + [b for b in cover if _is_cover_line(b.text)]


def _subject(
    designation: re.Match[str], above: list[_Line], rest: list[_Line], is_page: bool
) -> list[_Line]:
    """Return the most prominent run of lines, or none if a standard is only mentioned."""
    before = designation.string[: designation.start()].rpartition("\n")[2]
    after = designation.string[designation.end() :].partition("\n")[0]
    # A PDF may give the subject on the designation's line, but a mention seldom names the edition.
    is_edition = designation["version"] or (is_page and _YEAR.search(designation[0]))
    if not (_is_cover_line(before) and (is_edition or _is_cover_line(after))):
        return []
    earlier = _runs(above)
    if earlier and not is_page:
        return []
    runs = _runs([_Line(after, rest[0].block), *rest[1:]]) + earlier
    return max(runs, key=lambda run: max(line.block.prominence for line in run), default=[])


def _signs(designation: re.Match[str], blocks: Sequence[Block], cover: Sequence[Block]) -> int:
    """Count what tells a cover from a note that is headed by a standard's number."""
    others = _DESIGNATION.sub("", designation.string).split("\n")
    return (
        2 * bool(designation["version"])
        + bool(_YEAR.search(designation[0]))
        + _is_closed(blocks, cover)
        + any(word_count(line) and is_cover_line(line) for line in others)
    )


def _is_credible(subject: Sequence[_Line], designation: Block, signs: int) -> bool:
    """The fewer the signs of a cover, the more the lines must look like one title."""
    lowest = min((line.block.prominence for line in subject), default=0)
    if signs == 1:
        return bool(lowest) or all(_goes_on(a.text, b.text) for a, b in pairwise(subject))
    return signs > 1 or (lowest > 0 and lowest >= designation.prominence)


def _cover(blocks: Sequence[Block]) -> list[Block]:
    """Return the first page's blocks, up to any heading of a section, notice or sentence."""
    start = next((at for at, block in enumerate(blocks) if block is not PAGE_BREAK), 0)
    front = blocks[start : start + _COVER_BLOCKS]
    cover = list(takewhile(_is_on_cover, front))
    longer = list(front[: len(cover) + 1])
    return longer if cover and _ends_in_subject(longer) and _is_closed(front, longer) else cover


def _ends_in_subject(cover: Sequence[Block]) -> bool:
    """Return whether a last line with a full stop is the subject that an edition still lacks."""
    *above, last = (block.text for block in cover)
    if not ends_sentence(last) or word_count(last) > _SUBJECT_WORDS:
        return False
    found = filter(None, map(_DESIGNATION.search, above))
    return (
        any(match["version"] or _YEAR.search(match[0]) for match in found)
        and (all(map(_is_cover_line, above)) or _goes_on(above[-1], last))
        and not (is_legal(last) or speaks_of_itself(last))
    )


def _is_on_cover(block: Block) -> bool:
    text = block.text
    return not (
        block is PAGE_BREAK
        or len(text) > _LONGEST_SUBJECT
        or (ends_sentence(text) and is_prose(text) and "Request for Comments" not in text)
        or is_legal(text)
        or _opens_section(text)
    )


def _opens_section(text: str) -> bool:
    is_clause = _CLAUSE.match(text) and not _is_cover_line(text)
    return bool(is_clause or is_content_heading(text) or section_named(text))


def _is_closed(blocks: Sequence[Block], cover: Sequence[Block]) -> bool:
    """Return whether the page ends after these lines, or a notice or a section follows."""
    following = blocks[len(cover) : len(cover) + 1]
    return _is_a_page(blocks, cover) or any(_opens_section(block.text) for block in following)


def _is_a_page(blocks: Sequence[Block], cover: Sequence[Block]) -> bool:
    """Return whether these lines are all of a page, and so no list of the standards to follow."""
    return any(b is PAGE_BREAK or is_legal(b.text) for b in blocks[len(cover) : len(cover) + 2])


def _runs(lines: Sequence[_Line]) -> list[list[_Line]]:
    """Return the runs of lines that could be the subject."""
    runs: list[list[_Line]] = [[]]
    for line in lines:
        run = runs[-1]
        goes_on = run and _goes_on(run[-1].text, line.text)
        if not goes_on and _is_cover_line(line.text):
            runs.append([])
        elif sum(len(own.text) for own in [*run, line]) > _LONGEST_SUBJECT or (
            run and not goes_on and _is_small_print(line, run)
        ):
            runs.append([line])
        else:
            run.append(line)
    return [run for run in runs if run]


def _goes_on(above: str, below: str) -> bool:
    return above.endswith((";", ":", "—", "–")) or below[:1] == "("


def _is_small_print(line: _Line, run: Sequence[_Line]) -> bool:
    """A subject in capitals has a subtitle in smaller type, as GOST lays down."""
    return bool(run[-1].block.prominence and not (line.block.prominence or run[-1].text.isupper()))


def _is_cover_line(line: str) -> bool:
    return is_cover_line(_DESIGNATION.sub("", line))
