"""The entries of a list of abbreviations, rewritten as running text would define them."""

import re

from gistmill.readers.cleaning.blocks import word_count

_ENTRY = re.compile(
    r"(?s)[-•*\s]*(?P<short>[A-Za-zА-ЯЁа-яё\d][-A-Za-zА-ЯЁа-яё\d/&+.]{1,14})"
    r"(?P<gap>\s*[:：=—–]+\s*|\s+-\s+|\s+|(?=[\u4e00-\u9fff]))(?P<long>.+?)[\s.;,。；]*"
)
# A translation stands in brackets, in its own cell, or simply in another script.
_BETWEEN_FORMS = re.compile(
    r"\s*[\t(（)）]\s*|(?<=[a-z])[\s,，]*(?=[\u4e00-\u9fff]{2})|(?<=[\u4e00-\u9fff])[\s,，]+(?=[A-Z])"
    r"|(?<=[a-z])\s*[,—–-]?\s+(?=[А-Яа-я])"
)
_LONGEST_FORM = 12


def definitions(entry: str) -> list[str]:
    """Return `Long Form (ACR)` for each long form in an entry, or nothing if it is no entry."""
    match = _ENTRY.fullmatch(entry) if len(entry) < 200 else None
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
