"""The languages with rules of their own. Every other one gets the plain `Language`."""

from functools import cache

from gistmill.text.languages.chinese import Chinese
from gistmill.text.languages.english import English
from gistmill.text.languages.language import Language
from gistmill.text.languages.russian import Russian

UNDETERMINED = "und"

LANGUAGES: dict[str, Language] = {
    "en": English("en"),
    "zh": Chinese("zh"),
    "ru": Russian("ru"),
}

# A script's usual language is the first one above that is written in it.
USUAL = {language.script: code for code, language in reversed(LANGUAGES.items())}


@cache
def language_named(code: str) -> Language:
    return LANGUAGES.get(code) or Language(code)
