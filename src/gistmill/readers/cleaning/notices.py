"""Tells the legal notices of a document from what it has to say."""

import re
from collections.abc import Sequence

from gistmill.readers.cleaning.blocks import Block, is_prose, sentences

_CLAIM = re.compile(
    r"©|\bcopyright (?:\(c\)|\d|notif|protected)|rights reserved"
    r"|\b(?:no part|not)\b[^.]{0,80}\bbe (?:reproduced|copied)|trade ?marks? (?:of|regist)"
    r"|permission is granted"
    r"|版权所有|保留(?:所有|一切)权利|未经.{0,20}(?:许可|授权).{0,20}不得"
    r"|права защищены|не может быть.{0,40}воспроизвед",
    re.I,
)
_ITSELF = (
    r"(?:the present|this) (?:document|specification|standard|memo|publication|report|manual)"
    r"|настоящ\w+ (?:стандарт|документ)|本(?:文件|标准|文档|手册)"
)
_STATES_SUBJECT = re.compile(
    rf"(?i)(?:{_ITSELF})\w*(?: also)? ?(?:specifies|describes|defines|provides|covers|presents"
    r"|introduces|explains|applies|gives|contains|sets out|establishes|устанавливает|определяет"
    r"|распространяется|описывает|содержит|规定|适用|描述|介绍|给出)"
)
_LEGAL = re.compile(
    rf"(?:{_ITSELF}) (?:has|may|is (?:provided|offered|subject))|approval"
    r"|copyright|liab(?:le|ility)|warrant|disclaim|licen[sc]e|permission|trade ?mark"
    r"|patent|intellectual property|\bIPRs?\b|reproduc|\blegal|be (?:obtained|downloaded|requested)"
    r"|standards track|consensus|for publication|further information|your comments?|these documents"
    r"|internet-drafts?|разрешени|ответственност|патент|публику[ею]тся|официальном сайте"
    r"|许可|授权|专利|商标|责任|版权",
    re.I,
)
_UNDER_LEGAL = re.compile(f"{_CLAIM.pattern}|{_LEGAL.pattern}|{_ITSELF}", re.I)
_DISCLAIMER = re.compile(r"(?i)(?:no|any) liability|without (?:any )?warranty|без разрешения")
_LEGAL_HEADING = re.compile(
    r"(?i)(?:important |legal |copyright |trademark )?(?:notices?|notification)|copyright"
    r"|(?:full )?copyright statement|(?:notice of )?disclaimer(?: & limitation of liability)?"
    r"|status of this \w+|intellectual property(?: rights)?|essential patents|trademarks"
    r"|(?:版权|法律|免责)?声明|правовая информация"
)
_CONTENT_HEADING = re.compile(
    r"(?i)(?:\d[\d.]*\s*)?(?:abstract|(?:executive )?summary|overview|scope|introduction|foreword"
    r"|preface|аннотация|реферат|введение|область применения|摘\s*要|前\s*言|引\s*言|范\s*围)[:：]?"
)
_NAME = re.compile(r"\d[\d.]*\s+\S.*|[A-ZА-Я][\w'’ -]{0,40}")
_LONGEST_NOTICE = 2000


def is_content_heading(text: str) -> bool:
    """Return whether the text is `Abstract`, `1 Scope`, or the like."""
    return _CONTENT_HEADING.fullmatch(text) is not None


def is_legal(text: str) -> bool:
    """Return whether the text heads a notice, claims a right or disclaims a duty."""
    return bool(_LEGAL_HEADING.fullmatch(text) or _CLAIM.search(text) or _DISCLAIMER.search(text))


def speaks_of_itself(text: str) -> bool:
    """Return whether the text says `this document`, or the like."""
    return re.search(_ITSELF, text, re.I) is not None


def notices_on(page: Sequence[Block], in_standard: bool) -> list[bool]:
    """Return for each block whether it is a legal notice, or the heading of one.

    Only a standard, or a page that claims a right, has any. A paragraph is judged by its sentences,
    so that an abstract which ends in a copyright line is none.
    """
    if not (in_standard or any(_CLAIM.search(b.text) and _is_notice(b.text, False) for b in page)):
        return [False] * len(page)
    found = []
    for section in _sections(page):
        texts = [block.text for block in section]
        if _is_legal_section(texts):
            found += [_STATES_SUBJECT.search(text) is None for text in texts]
        elif is_content_heading(texts[0]):
            found += [_share(text, _CLAIM) > 0.5 for text in texts]
        else:
            found += [_is_notice(text, in_standard) for text in texts]
    return found


def without_legal_sections(blocks: Sequence[Block]) -> list[Block]:
    """Return a standard's body without such sections as `Intellectual Property Rights`."""
    kept: list[Block] = []
    for section in _sections(blocks):
        if not _is_legal_section([block.text for block in section]):
            kept += section
    return kept


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """Split the blocks before whatever may be a heading, also where all type has one size."""
    sections: list[list[Block]] = []
    for block in blocks:
        text = block.text
        if not sections or block.prominence or (len(text) < 80 and _may_be_heading(text)):
            sections.append([])
        sections[-1].append(block)
    return sections


def _may_be_heading(text: str) -> bool:
    return bool(_LEGAL_HEADING.fullmatch(text) or is_content_heading(text) or _NAME.fullmatch(text))


def _is_legal_section(texts: Sequence[str]) -> bool:
    if _LEGAL_HEADING.fullmatch(texts[0]) is None:
        return False
    legal = (text for text in texts if _UNDER_LEGAL.search(text) and _may_be_notice(text))
    return 3 * sum(map(len, legal)) >= 2 * sum(map(len, texts[1:]))


def _is_notice(text: str, in_standard: bool) -> bool:
    """Elsewhere than in a standard, a paragraph may well be about patents or licences."""
    if not (_CLAIM.search(text) or _DISCLAIMER.search(text) or (in_standard and is_prose(text))):
        return False
    return _may_be_notice(text) and _share(text, _CLAIM, _LEGAL) > 0.5


def _may_be_notice(text: str) -> bool:
    return len(text) <= _LONGEST_NOTICE and _STATES_SUBJECT.search(text) is None


def _share(text: str, *patterns: re.Pattern[str]) -> float:
    """Return the share of the text that is in sentences with any of the patterns."""
    found = (own for own in sentences(text) if any(pattern.search(own) for pattern in patterns))
    return sum(map(len, found)) / max(len(text), 1)
