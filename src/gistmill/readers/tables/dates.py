"""Dates as people and programs write them, in English, Chinese and Russian."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)[\sT,]*(.*)", re.S)
_YEAR_FIRST = re.compile(r"(\d{4})\s*[/.年-]\s*(\d\d?)\s*(?:[/.月-]\s*(\d\d?)\s*[日号]?|月|$)(.*)")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_RUSSIAN_MONTH = re.compile(r"\b(янв|фев|мар|апр|ма(?=[йя])|июн|июл|авг|сен|окт|ноя|дек)[а-я]*\.?")
_ENGLISH_MONTHS = {
    "янв": "jan", "фев": "feb", "мар": "mar", "апр": "apr", "ма": "may", "июн": "jun",
    "июл": "jul", "авг": "aug", "сен": "sep", "окт": "oct", "ноя": "nov", "дек": "dec",
}  # fmt: skip
_CHINESE_CLOCK = re.compile(r"(\d+)[时点](?:(\d+)分)?(?:(\d+)秒)?")
_OTHER_WORDS = re.compile(r"[а-яё]+\.?|[\u4e00-\u9fff]+")
# The zones that mail and feed dates may name (RFC 5322), and Moscow's, in hours from UTC.
_ZONES = {
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "MSK": 3,
}  # fmt: skip
_NO_YEAR = datetime(4, 1, 1)


def is_ambiguous(cell: str) -> bool:
    """Return whether swapping day and month gives another date. Dots always mean day first."""
    match = _DAY_AND_MONTH.match(cell)
    if match is None or match[2] == ".":
        return False
    first, second = int(match[1]), int(match[3])
    return first != second and 0 < first <= 12 and 0 < second <= 12


def shows_day_first(cell: str) -> bool | None:
    """Return the order of day and month that a date such as 25/01/2024 proves, if it does."""
    match = _DAY_AND_MONTH.match(cell)
    if match is None or (int(match[1]) > 12) == (int(match[3]) > 12):
        return None
    return int(match[1]) > 12


def parse_date(cell: str, day_first: bool | None = None) -> datetime | None:
    """Return the date in a cell, in UTC if it names a zone, or None if it holds no date."""
    try:
        # fromisoformat would take the eleven first digits of an epoch time for a date and an hour.
        moment = _spelt(cell, day_first) if cell[4:5] != "-" else _iso(cell, day_first)
        if moment is None or moment.tzinfo is None:
            return moment
        return moment.astimezone(UTC).replace(tzinfo=None)
    except ValueError, OverflowError:
        return None


def _iso(cell: str, day_first: bool | None) -> datetime | None:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        return _spelt(cell, day_first)


@lru_cache(maxsize=4096)
def _spelt(cell: str, day_first: bool | None) -> datetime | None:
    cell = unicodedata.normalize("NFKC", cell[:100]).strip()
    if not any(map(str.isdigit, cell)):
        return None
    if match := _YEAR_FIRST.fullmatch(cell):
        return _at(datetime(int(match[1]), int(match[2]), int(match[3] or 1)), match[4])
    if _NUMBER.fullmatch(cell):
        return _from_number(cell)
    if match := _DAY_AND_MONTH.match(cell):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if month > 12 or (day <= 12 and day_first is False):
            day, month = month, day
        if year < 100:
            year += 2000 if year < 69 else 1900
        return _at(datetime(year, month, day), match[5])
    moment = _in_words(cell, _NO_YEAR)
    return None if moment.year == _NO_YEAR.year else moment


def _from_number(cell: str) -> datetime | None:
    """Read a year, 20240131, a spreadsheet's day count, or seconds to nanoseconds since 1970."""
    digits = len(cell.partition(".")[0])
    if digits == 4:
        return datetime(int(cell[:4]), 1, 1)
    if digits == 5:
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86400))
    if digits in (8, 14):
        return datetime.fromisoformat(f"{cell[:8]}T{cell[8:14] or '00'}")
    if digits > 8:
        return datetime(1970, 1, 1) + timedelta(seconds=float(cell) / 1000 ** ((digits - 8) // 3))
    return None


def _at(day: datetime, clock: str) -> datetime:
    """Return the day at a time of day; a time that cannot be read leaves the day as it is."""
    if not (clock := clock.strip()):
        return day
    try:
        if match := _CLOCK.fullmatch(clock):
            return day.replace(hour=int(match[1]), minute=int(match[2]), second=int(match[3] or 0))
        return _in_words(f"{day.date()} {clock}", day)
    except ValueError:
        return day


def _in_words(cell: str, default: datetime) -> datetime:
    from dateutil import parser

    english = _RUSSIAN_MONTH.sub(lambda month: _ENGLISH_MONTHS[month[1]], cell.lower())
    english = _CHINESE_CLOCK.sub(lambda at: ":".join(at.groups("00")), english)
    english = _OTHER_WORDS.sub(" ", english.replace("мск", "msk")).upper()
    if "下午" in cell or "晚上" in cell:
        english += " PM"
    # dateutil reads GMT+3 as POSIX does, three hours behind; people mean three hours ahead.
    english = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)", " ", english)
    moment: datetime = parser.parse(english, default=default, tzinfos=_zone_offset)
    return moment


def _zone_offset(name: str | None, offset: int | None) -> int | None:
    # Naming every zone keeps dateutil from consulting the machine's own.
    return _ZONES[name] * 3600 if offset is None and name in _ZONES else offset
