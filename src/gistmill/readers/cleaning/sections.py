"""Sections known by their headings: contents and change histories go, abbreviations are kept."""

import re
from collections.abc import Sequence
from functools import cache

from gistmill.readers.cleaning.abbreviations import definitions
from gistmill.readers.cleaning.blocks import Block, Kind, ends_sentence, is_prose, run_end

_PAGE = r"(?:\d{1,4}|[ivxIVX]{1,6})"
LEADER = re.compile(rf"(?:[.·…_] ?){{4}}\s*{_PAGE}$|……\s*{_PAGE}$")
"""The dots and the page number that end an entry of the contents."""

_HEADING = re.compile(
    r"""(?ix)
    (?:(?:annex|appendix|приложение|附录)\s*\w{0,2}\b[\s.:：]*(?:[(（]\w+[)）])?|[a-z]?[\d.]+)?[\s.:：、]*
    (?:
      (?P<contents>(?:table\ of\ )?contents|list\ of\ (?:figures|tables)|目\s*[录次]|[图表]目录
        |содержание|оглавление|список\ (?:рисунков|иллюстраций|таблиц))
    | (?P<history>(?:document\ )?(?:change|revision|version|document|amendment)
          \ ?(?:history|log|record)|(?:record|history)\ of\ (?:changes|revisions)|revisions
        |(?:文档|版本)?(?:修订|变更|修改|更改|版本)(?:历史|记录)
        |(?:история|журнал|лист\ регистрации|лист)\ (?:изменений|версий|редакций)(?:\ документа)?)
    | (?P<abbreviations>(?:list\ of\ )?(?:\w+(?:,|\ and|\ &)\ ){0,3}
          (?:abbreviations|acronyms)(?:\ (?:and|&)\ \w+|\ used)?|glossary
        |[\w、]{0,8}(?:缩略[语词]|缩写[词语]?)(?:表|列表)?
        |(?:\w+,?\ ){0,4}(?:сокращени[яй]|аббревиатуры?)(?:\ и(?:\ \w+){1,2})?)
    )[\s:：.]*"""
)
_ENDS_IN_PAGE = re.compile(rf"(?:\s|[^\W\da-z]){_PAGE}$")
_NUMBERING = re.compile(r"[\W\d_]+")
_DATE_OR_VERSION = (
    r"\b[vV]?\d+\.\d+|\d{4}\s?[-/年]\s?\d|\d/\d+/\d|[^\W\d]{3}\.?,? (?:\d+, )?(?:19|20)\d\d\b"
)
_IN_RECORD = re.compile(_DATE_OR_VERSION)
_STARTS_RECORD = re.compile(rf"(?i)\W?(?:(?:version|rev\w*|версия|版本)\W*)?(?:{_DATE_OR_VERSION})")
_NUMBERED_HEADING = re.compile(r"\d{1,2}(\.\d+)*\.?\s+\D+")


def section_named(text: str) -> str | None:
    """Return `contents`, `history` or `abbreviations` if the text is such a section's heading."""
    match = _HEADING.fullmatch(" ".join(text.split())) if len(text) < 80 else None
    return match.lastgroup if match else None


def without_sections(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks without contents and change histories, and with abbreviations spelt out.

    A heading alone removes nothing: what follows must look like that section's entries.
    """
    last_places = cache(lambda: {_title_key(b.text): at for at, b in enumerate(blocks)})
    kept: list[Block] = []
    at = 0
    while at < len(blocks):
        start, left = at + 1, []
        match section_named(blocks[at].text):
            case "contents":
                end, left = _contents(blocks, start, last_places())
            case "history":
                end, left = _history(blocks, start)
            case "abbreviations":
                end, left = _abbreviations(blocks, start)
            case _ if _has_leader(blocks[at]):
                end = run_end(blocks, start, lambda place: _has_leader(blocks[place]), 2)
                left = _prose([block for block in blocks[start:end] if not _has_leader(block)])
            case _:
                end = start
        kept += left if end > start else [blocks[at]]
        at = end
    return kept


def _has_leader(block: Block) -> bool:
    return LEADER.search(block.text[-16:]) is not None


def _prose(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if is_prose(block.text)]


def _title_key(text: str) -> str:
    return _NUMBERING.sub("", text[:200]).lower()


def _contents(
    blocks: Sequence[Block], start: int, last_places: dict[str, int]
) -> tuple[int, list[Block]]:
    """An entry ends in a page number, or comes again as a heading. The body starts at a repeat."""
    first_places: dict[str, int] = {}

    def is_entry(at: int) -> bool:
        text = blocks[at].text
        if _has_leader(blocks[at]):
            return True
        key = _title_key(text)
        if first_places.setdefault(key, at) < at and last_places[key] == at:
            return False
        if _ENDS_IN_PAGE.search(text[-8:]):
            return not is_prose(text)
        return bool(key) and last_places[key] > at and (len(text) < 200 and not text.endswith("."))

    stop = next((at for at in range(start, len(blocks)) if _is_body(blocks[at])), len(blocks))
    return run_end(blocks[:stop], start, is_entry, 2), []


def _is_body(block: Block) -> bool:
    return (block.text.endswith((".", "。")) and is_prose(block.text)) or (
        len(block.text) > 300 and not _has_leader(block)
    )


def _history(blocks: Sequence[Block], start: int) -> tuple[int, list[Block]]:
    """A record is a table's row, or has a date or a version."""

    def is_record(block: Block) -> bool:
        text = block.text
        if _NUMBERED_HEADING.fullmatch(text) and not ends_sentence(text) and len(text) < 30:
            return False
        if block.kind is Kind.ROW or _STARTS_RECORD.match(text):
            return True
        return not is_prose(text) and _IN_RECORD.search(text) is not None

    section = _section(blocks, start)
    end = run_end(section, 0, lambda at: is_record(section[at]), 6)
    stop = next((at for at in range(1, end) if all(map(_is_body, section[at - 1 : at + 1]))), end)
    end = run_end(section[:stop], 0, lambda at: is_record(section[at]), 6)
    return start + end, _prose([block for block in section[:end] if not is_record(block)])


def _abbreviations(blocks: Sequence[Block], start: int) -> tuple[int, list[Block]]:
    section = _section(blocks, start)
    end = run_end(section, 0, lambda at: bool(definitions(section[at].text)), 3)
    spelt_out = []
    for block in section[:end]:
        spelt_out += [Block(text) for text in definitions(block.text)] or _prose([block])
    return start + end, spelt_out


def _section(blocks: Sequence[Block], start: int) -> Sequence[Block]:
    """Return the blocks up to the next heading as high as the one just before `start`."""
    height = blocks[start - 1].prominence or 1
    stops = (at for at in range(start, len(blocks)) if blocks[at].prominence >= height)
    return blocks[start : next(stops, None)]
