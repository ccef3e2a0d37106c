"""Languages by their English names."""

from babel import Locale


def language_name(code: str) -> str:
    return str(Locale("en").languages.get(code, code))
