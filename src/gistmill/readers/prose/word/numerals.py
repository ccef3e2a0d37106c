"""Numbers in the formats that Word counts in."""

from string import ascii_uppercase

_RUSSIAN = "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"
_ALPHABETS = {
    "upperLetter": ascii_uppercase,
    "lowerLetter": ascii_uppercase.lower(),
    "russianUpper": _RUSSIAN,
    "russianLower": _RUSSIAN.lower(),
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40,
    "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip
_CHINESE = "零一二三四五六七八九"
_COUNTED_IN_CHINESE = ("chineseCounting", "taiwaneseCounting", "japaneseCounting")


def numeral(count: int, form: str) -> str:
    """Return a count in a `numFmt`, or in digits if the format is a rare one.

    >>> [numeral(14, form) for form in ("upperRoman", "lowerLetter", "chineseCounting")]
    ['XIV', 'n', '十四']
    """
    if form == "none":
        return ""
    if 0 < count < 1000:
        if alphabet := _ALPHABETS.get(form):
            rounds, at = divmod(count - 1, len(alphabet))
            return alphabet[at] * (rounds + 1)
        if form in ("upperRoman", "lowerRoman"):
            return _roman(count) if form == "upperRoman" else _roman(count).lower()
        if form.startswith(_COUNTED_IN_CHINESE):
            return _chinese(count)
    return f"{count:02}" if form == "decimalZero" else str(count)


def _roman(count: int) -> str:
    letters = ""
    for letter, value in _ROMAN.items():
        times, count = divmod(count, value)
        letters += letter * times
    return letters


def _chinese(count: int) -> str:
    places = zip(map(int, f"{count:03}"), ("百", "十", ""), strict=True)
    text = "".join(_CHINESE[digit] + unit if digit else "零" for digit, unit in places)
    return text.strip("零").removeprefix("一" if 10 <= count < 20 else "")
