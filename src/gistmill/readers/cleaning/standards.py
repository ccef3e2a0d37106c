"""A standard's title, which its cover gives in two places: as a designation and as a subject."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from gistmill.readers.cleaning.blocks import PAGE_BREAK, Block, ends_sentence, is_prose, word_count
from gistmill.readers.cleaning.notices import is_content_heading, is_legal
from gistmill.readers.cleaning.sections import section_named

_BODIES = (
    r"ISO|IEC|IEEE|ITU-[TRD]|ETSI|EN|BS|DIN|ANSI|ASTM|NIST|FIPS|ECMA|CEN|RFC|GB|[A-Z]{2}\d{0,2}/[TZ]"
    r"|ГОСТ|ОСТ|СТО|СП|СНиП|ПНСТ|РД|ТУ"
)
# A cover's narrow frame or cell breaks a designation into lines.
_GAP = r";?\s{1,3}"
_NUMBER = r"(?:[A-Z]\.)?\d+(?:(?:\.|;?\s?[-–—:];?\s?)\d+){0,5}[a-z]{0,2}"
_VERSION = rf"{_GAP}(?:[Vv]|version )\d+(?:\.\d+){{1,3}}"
_DESIGNATION = re.compile(
    rf"(?<![\w/-])(?:(?:{_BODIES})(?:(?:/|{_GAP})(?:[A-ZА-Я]{{1,4}}|Std)){{0,3}}"
    rf"(?:{_GAP}|-)?{_NUMBER}"
    rf"|(?:\d?[A-Z][A-Z-]{{1,7}} )?T[SR] \d+(?:[. -]\d+){{1,3}}"
    rf"|\d?[A-Z][A-Z-]{{1,7}}(?: [A-Z-]{{2,8}}){{1,2}} \d+(?:[. -]\d+){{0,3}}(?={_VERSION}))"
    rf"(?: \d{{3}}(?:-\d+)*)?(?P<version>{_VERSION})?"
    r"(?: ?\((?:\d{4}-\d\d|\d\d/\d{4}|E)\))?(?!\w)"
    r"|Request for Comments: *(?P<rfc>\d+)"
)
# What a cover says besides the subject: the kind of document, its edition and its publisher.
_FORMALITY = re.compile(
    r"(?i)\b(?:(?:inter)?national|european|british|harmoni[sz]ed|technical|group|draft|final"
    r"|standards?|specification|report|recommendation|first|second|third|fourth|fifth|edition"
    r"|reference|number|release|version|ics|ccs|[a-z]|january|february|march|april|may|june|july"
    r"|august|september|october|november|december|национальный|межгосударственный|государственный"
    r"|стандарт|российской|федерации|издание|официальное|москва|стандартинформ)\b"
    r"|中华人民共和国\w{0,6}标准|发\s*布|实\s*施|[年月日]"
)
_PUBLISHER = re.compile(
    r"(?i)(?:федеральное агентство|по техническому регулированию|межгосударственный совет"
    r"|代替|国家市场监督|(?:prepared|published) by).*"
)
_COMMITTEES = re.compile(r"^(?:[^;]{0,80}(?:Partnership Project|Specification Group)[^;]{0,80}; )+")
_CLAUSE = re.compile(r"\d{1,2}(\.\d+)*\.?\s+[^\W\d]")
_JOINT = re.compile(r" ?([-–—:]) ?")
_YEAR = re.compile(r"[-–—:]\W{0,2}(?:19|20)\d\d")
_COVER_BLOCKS = 40
_LONGEST_SUBJECT = 400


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
    if not subject:
        return None
    words = _COMMITTEES.sub("", " ".join(" ".join(line.text for line in subject).split()))
    parts = [line.block for line in lines[first : last + 1] + subject]
    return f"{designation} {words}", parts + [b for b in cover if _is_formality(b.text)]


def _subject(
    designation: re.Match[str], above: list[_Line], rest: list[_Line], is_page: bool
) -> list[_Line]:
    """Return the most prominent run of lines, or none if a standard is only mentioned."""
    before = designation.string[: designation.start()].rpartition("\n")[2]
    after = designation.string[designation.end() :].partition("\n")[0]
    # A PDF may give the subject on the designation's line, but a mention seldom names the edition.
    is_edition = designation["version"] or (is_page and _YEAR.search(designation[0]))
    if not (_is_formality(before) and (is_edition or _is_formality(after))):
        return []
    earlier = _runs(above)
    if earlier and not is_page:
        return []
    runs = _runs([_Line(after, rest[0].block), *rest[1:]]) + earlier
    return max(runs, key=lambda run: max(line.block.prominence for line in run), default=[])


def _cover(blocks: Sequence[Block]) -> list[Block]:
    """Return the first page's blocks, up to any heading of a section, notice or sentence."""
    start = next((at for at, block in enumerate(blocks) if block is not PAGE_BREAK), 0)
    return list(takewhile(_is_on_cover, blocks[start : start + _COVER_BLOCKS]))


def _is_on_cover(block: Block) -> bool:
    text = block.text
    return not (
        block is PAGE_BREAK
        or len(text) > _LONGEST_SUBJECT
        or (ends_sentence(text) and is_prose(text) and "Request for Comments" not in text)
        or (is_legal(text) or is_content_heading(text) or section_named(text))
        or (_CLAUSE.match(text) and not _is_formality(text))
    )


def _is_a_page(blocks: Sequence[Block], cover: Sequence[Block]) -> bool:
    """Return whether these lines are all of a page, and so no list of the standards to follow."""
    return any(b is PAGE_BREAK or is_legal(b.text) for b in blocks[len(cover) : len(cover) + 2])


def _runs(lines: Sequence[_Line]) -> list[list[_Line]]:
    """Return the runs of lines that could be the subject."""
    runs: list[list[_Line]] = [[]]
    for line in lines:
        run = runs[-1]
        goes_on = run and (run[-1].text.endswith((";", ":", "—", "–")) or line.text[:1] == "(")
        if not goes_on and _is_formality(line.text):
            runs.append([])
        elif sum(len(own.text) for own in [*run, line]) > _LONGEST_SUBJECT or (
            run and not goes_on and _is_small_print(line, run)
        ):
            runs.append([line])
        else:
            run.append(line)
    return [run for run in runs if run]


def _is_small_print(line: _Line, run: Sequence[_Line]) -> bool:
    """A subject in capitals has a subtitle in smaller type, as GOST lays down."""
    return bool(run[-1].block.prominence and not (line.block.prominence or run[-1].text.isupper()))


def _is_formality(line: str) -> bool:
    rest = _FORMALITY.sub("", _DESIGNATION.sub("", line))
    return not word_count(rest) or _PUBLISHER.match(line.strip()) is not None
