"""A standard's title, which its cover gives in two places: as a designation and as a subject."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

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
    r"(?i)(?:федеральное агентство|межгосударственный совет|代替|国家市场监督"
    r"|(?:prepared|published) by).*"
)
_COMMITTEES = re.compile(r"(?:[^;]{0,80}(?:Partnership Project|Specification Group)[^;]{0,80}; )+")
_CLAUSE = re.compile(r"\d{1,2}(\.\d+)*\.?\s+[^\W\d]")
_COVER_BLOCKS = 40
_LONGEST_SUBJECT = 400


def standard_title(blocks: Sequence[Block]) -> tuple[str, list[Block]] | None:
    """Return the title that a standard's cover gives, and the blocks that it makes needless."""
    cover = _cover(blocks)
    lines = [(cell.replace("\n", " "), block) for block in cover for cell in block.text.split("\t")]
    text = "\n".join(line for line, _ in lines)
    if (match := _DESIGNATION.search(text)) is None:
        return None
    first, last = text.count("\n", 0, match.start()), text.count("\n", 0, match.end())
    before, after = (
        text[: match.start()].rpartition("\n")[2],
        text[match.end() :].partition("\n")[0],
    )
    above, below = _subjects(lines[:first]), [(after, lines[last][1]), *lines[last + 1 :]]
    if match["rfc"]:  # two columns of particulars, and then the subject
        subjects, designation = [lines[last + 1 :][-1:]], f"RFC {match['rfc']}"
    else:
        is_alone = _is_formality(before) and (match["version"] or _is_formality(after))
        if not is_alone or (above and not _is_a_page(blocks, cover)):
            return None
        subjects = _subjects(below) + above
        designation = re.sub(r" ?([-–—:]) ?", r"\1", " ".join(match[0].replace(";", "").split()))
    subject = max(
        subjects, key=lambda run: max((b.prominence for _, b in run), default=0), default=[]
    )
    if not subject:
        return None
    words = " ".join(" ".join(line for line, _ in subject).split())
    words = words[committees.end() :] if (committees := _COMMITTEES.match(words)) else words
    parts = [block for _, block in lines[first : last + 1] + subject]
    return f"{designation} {words}", parts + [b for b in cover if _is_formality(b.text)]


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


def _subjects(lines: Sequence[tuple[str, Block]]) -> list[list[tuple[str, Block]]]:
    """Return the runs of lines that could be the subject."""
    runs: list[list[tuple[str, Block]]] = [[]]
    for (above, _), (line, block) in pairwise([("", PAGE_BREAK), *lines]):
        run = runs[-1]
        goes_on = run and (above.endswith((";", ":", "—", "–")) or line.startswith("("))
        if not goes_on and _is_formality(line):
            runs.append([])
        elif run and (
            (not goes_on and bool(block.prominence) != bool(run[-1][1].prominence))
            or sum(len(own) for own, _ in run) + len(line) > _LONGEST_SUBJECT
        ):
            runs.append([(line, block)])
        else:
            run.append((line, block))
    return [run for run in runs if run]


def _is_formality(line: str) -> bool:
    rest = _FORMALITY.sub("", _DESIGNATION.sub("", line))
    return not word_count(rest) or _PUBLISHER.match(line.strip()) is not None
