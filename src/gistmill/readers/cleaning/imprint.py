"""What a cover says besides its subject: the kind of document, its edition and its publisher."""

import re

from gistmill.readers.cleaning.blocks import word_count

_COVER_WORD = re.compile(
    r"(?i)\b(?:(?:inter)?national|european|british|harmoni[sz]ed|technical|group|draft|final"
    r"|standards?|specification|report|recommendation|first|second|third|fourth|fifth|edition"
    r"|reference|number|release|version|ics|ccs|[a-z]|january|february|march|april|may|june|july"
    r"|august|september|october|november|december|национальный|межгосударственный|государственный"
    r"|стандарт|российской|федерации|издание|официальное|москва|стандартинформ"
    r"|rev|revision|issue|версия|редакция|выпуск|года?|г|(?:январ|феврал|апрел|ию[нл]|сентябр"
    r"|октябр|ноябр|декабр)[ья]|марта?|ма[йя]|августа?)\b"
    r"|中华人民共和国\w{0,6}标准|发\s*布|实\s*施|版本|[年月日]"
)
_PUBLISHER = re.compile(
    r"(?i)(?:федеральное агентство|по техническому регулированию|межгосударственный совет"
    r"|代替|国家市场监督|(?:prepared|published) by).*"
)
_NAME = r"(?:[A-Z\d][\w.'’-]*|of|and|for|the|&),? "
_ORGANISATION = re.compile(
    rf"(?:{_NAME}){{0,8}}(?i:ltd|limited|inc|llc|plc|gmbh|corp|corporation|company|forum|institute"
    r"|university|agency|association|committee|commission|council|consortium|foundation|ministry"
    rf"|department|society|organi[sz]ation)\.? (?:(?i:of|for) (?:{_NAME}){{1,6}})?"
    r"|(?:ООО|[ОЗП]?АО|ФГУП) (?:«[^»]+»|\"[^\"]+\"|\w+) "
    r"|(?i:(?:[\w-]+(?:[иыо]й|ая|ое) ){1,5}(?:форум|институт|университет|академия|агентство"
    r"|ассоциация|комитет) (?:\w+(?:ов|ей|ий|ии|ки) ){0,2})"
    r"|\w{2,20}(?:论坛|公司|委员会|大学|研究[院所]|协会)(?: ?发布)? "
)
_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|[^\W\d]")
_LONGEST_IMPRINT = 120


def is_cover_line(line: str) -> bool:
    """Return whether the line has nothing but numbers, and words that any standard's cover has."""
    return not word_count(_COVER_WORD.sub("", line)) or _PUBLISHER.match(line.strip()) is not None


def is_imprint(line: str) -> bool:
    """Return whether the line only gives a publisher, a date or a release. A price is none."""
    if len(line) > _LONGEST_IMPRINT or _DATED.search(line) is None:
        return False
    return is_cover_line(line) or _ORGANISATION.fullmatch(" ".join(line.split()) + " ") is not None
