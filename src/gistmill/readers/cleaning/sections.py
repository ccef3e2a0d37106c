"""Sections known by their headings: contents and change histories go, abbreviations are kept."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import cache

from gistmill.readers.cleaning.blocks import Block, Kind, is_prose, word_count
from gistmill.readers.cleaning.contents import (
    contents_end,
    has_leader,
    lists_sections,
    pages_rise,
    wording,
)

_HEADING = re.compile(
    r"""(?ix)
    (?: (?:annex|appendix|приложение|附录) \s* \w{0,2}\b [\s.:：]* (?:[(（]\w+[)）])?
      | [a-z]?[\d.]+ | [一二三四五六七八九十]+、 )? [\s.:：、–—-]*
    (?:
      (?P<contents> (?:table\ of\ )?contents | list\ of\ (?:figures|tables)
        | 目\s*[录次] | [图表]目录
        | содержание | оглавление | список\ (?:рисунков|иллюстраций|таблиц))
    | (?P<history> (?:document\ )? (?:change|revision|version|document|amendment)
                   \ ?(?:history|log|record|control)
        | (?:record|history)\ of\ (?:changes|revisions) | revisions
        | (?:文档|版本)? (?:修订|变更|修改|更改|版本) (?:历史|记录){1,2}
        | (?:история|журнал|лист|лист\ регистрации)\ (?:изменений|версий|редакций)(?:\ документа)?)
    | (?P<abbreviations> (?:list\ of\ )? (?:\w+(?:,|,?\ and|\ &)\ ){0,3}
                         (?:abbreviations|acronyms) (?:\ (?:and|&)\ \w+|\ used)?
        | glossary | [\w、]{0,8} (?:缩略[语词]|缩写[词语]?) (?:表|列表)?
        | (?:\w+,?\ ){0,4} (?:сокращени[яй]|аббревиатуры?) (?:\ и(?:\ \w+){1,2})?)
    ) [\s:：.]*"""
)
_DATE = r"\d{4}\s?[-/年]\s?\d|\b\d\d?[-/.]\d\d?[-/.]\d|[^\W\d]{3}\.?,? (?:\d+, )?(?:19|20)\d\d\b"
_DATE_OR_VERSION = re.compile(rf"{_DATE}|\b[vV]?\d+\.\d+")
_STARTS_RECORD = re.compile(
    rf"(?i)\W*(?:(?:v|version|rev\w*|версия|редакция|版本)\W*\d|(?:\d+\.\d\S*\W+)?\w*(?:{_DATE}))"
)
# A project logs its changes too, but they are no editions of the document.
_OF_EDITIONS = re.compile(
    r"(?i)history|version|revision|document|draft|edition|\b(?:rev\b|v\d)|истори|верси|редакци"
    r"|документ|\bлист\b|历史|版本|修订|文档|(?:^|\t)\d\d?\.\d\d?(?:\.\d\d?)?(?:\s|$)"
)
_LONGEST_GAP = 6
_NOTE_WORDS = 3
_NUMBERED_HEADING = re.compile(r"\d{1,2}(\.\d+)*\.?\s+[^\d\t]+")
_ABBREVIATION = re.compile(
    r"(?s)[-•*\s]*(?P<short>[A-Za-zА-ЯЁа-яё\d][-A-Za-zА-ЯЁа-яё\d/&+.]{1,14})"
    r"(?P<gap>\s*[:：=—–]+\s*|\s+-\s+|\s+|(?=[\u4e00-\u9fff]))(?P<long>.+?)[\s.;,。；]*"
)
# A translation stands in brackets, in its own cell, or simply in another script.
_BETWEEN_FORMS = re.compile(
    r"\s*[\t(（)）]\s*|(?<=[a-z])[\s,，]*(?=[\u4e00-\u9fff]{2})|(?<=[\u4e00-\u9fff])[\s,，]+(?=[A-Z])"
    r"|(?<=[a-z])\s*[,—–-]?\s+(?=[А-Яа-я])"
)
_LONGEST_FORM = 12


def section_named(text: str) -> str | None:
    """Return `contents`, `history` or `abbreviations` if the text is such a section's heading."""
    match = _HEADING.fullmatch(" ".join(text.split())) if len(text) < 80 else None
    return match.lastgroup if match else None


def without_sections(blocks: Sequence[Block]) -> list[Block]:
    """Return the blocks without contents and change histories, and with abbreviations spelt out.

    A heading alone removes nothing: what follows must look like that section's entries.
    """

    @cache
    def repeated() -> set[str]:
        counts = Counter(wording(block.text) for block in blocks if len(block.text) < 200)
        return {text for text, count in counts.items() if count > 1}

    kept: list[Block] = []
    at = 0
    while at < len(blocks):
        end = start = at + 1
        left: list[Block] = []
        match None if blocks[at].kind is Kind.CODE else section_named(blocks[at].text):
            case "contents":
                end, left = _contents(blocks, start, repeated())
            case "history":
                end, left = _history(blocks, start)
            case "abbreviations":
                end, left = _abbreviations(blocks, start)
            case _ if has_leader(blocks[at].text):
                end, left = _contents(blocks, start, ())
        kept += left if end > start else [blocks[at]]
        at = end
    return kept


def _contents(
    blocks: Sequence[Block], start: int, repeated: Container[str]
) -> tuple[int, list[Block]]:
    end = contents_end(blocks, start, repeated)
    section = list(blocks[start - 1 : end])
    return end, [] if lists_sections(section[1:], repeated) and pages_rise(section) else section


def _history(blocks: Sequence[Block], start: int) -> tuple[int, list[Block]]:
    """Return the end of the records, and what stays: their sentences, and the notes among them."""
    end = _entries_end(blocks, start, _is_record)
    entries = blocks[start:end]
    is_dated = any(_DATE_OR_VERSION.search(b.text) or _STARTS_RECORD.match(b.text) for b in entries)
    if not (is_dated and any(_OF_EDITIONS.search(b.text) for b in blocks[start - 1 : end])):
        return end, [blocks[start - 1], *entries]
    first = next(at for at, block in enumerate(entries) if _is_record(block))
    kept = [
        block
        for at, block in enumerate(entries)
        if any(map(is_prose, block.text.split("\t") if block.kind is Kind.ROW else [block.text]))
        or (at > first and not _is_record(block) and word_count(block.text) >= _NOTE_WORDS)
        or (at + 1 < len(blocks) - start and _finishes(blocks[start + at + 1].text))
    ]
    return end, kept and [blocks[start - 1], *kept]


def _finishes(text: str) -> bool:
    """Return whether the text is the rest of a sentence, as a wrapped cell leaves it."""
    return text[:1].islower() and text.endswith(".")


def _is_record(block: Block) -> bool:
    if block.kind is Kind.ROW or _STARTS_RECORD.match(block.text):
        return True
    if is_prose(block.text) or _NUMBERED_HEADING.fullmatch(block.text):
        return False
    return _DATE_OR_VERSION.search(block.text) is not None


def _abbreviations(blocks: Sequence[Block], start: int) -> tuple[int, list[Block]]:
    end = _entries_end(blocks, start, lambda block: definitions(block.text))
    spelt_out = [blocks[start - 1]]
    for block in blocks[start:end]:
        forms = [] if block.prominence else definitions(block.text)
        spelt_out += [Block(form) for form in forms] or [block]
    return end, spelt_out


def definitions(entry: str) -> list[str]:
    """Return `Long Form (ACR)` for each long form, if this is a list's abbreviation."""
    match = _ABBREVIATION.fullmatch(entry) if len(entry) < 200 else None
    if match is None or not _is_acronym(match["short"]):
        return []
    forms = [form for form in _BETWEEN_FORMS.split(match["long"]) if word_count(form)]
    if not forms or any(word_count(form) > _LONGEST_FORM for form in forms):
        return []
    # "GSM is a standard." is a sentence about GSM.
    if match["gap"] in ("", " ") and entry.endswith((".", "。")) and not forms[0].istitle():
        return []
    return [f"{form.strip(' -–—')} ({match['short']})" for form in forms]


def _is_acronym(word: str) -> bool:
    return any(map(str.isupper, word[1:]))


def _entries_end(blocks: Sequence[Block], start: int, is_entry: Callable[[Block], object]) -> int:
    """Return the end of a section's last entry before the next section, or before running text."""
    height = blocks[start - 1].prominence
    end, sentences = start, 0
    for at in range(start, len(blocks)):
        block = blocks[at]
        if at - end > _LONGEST_GAP or sentences > 2 or block.prominence >= (height or 1):
            break
        if is_entry(block):
            end, sentences = at + 1, 0
        elif not height and _NUMBERED_HEADING.fullmatch(block.text):
            break
        else:
            sentences += is_prose(block.text)
    return end
