"""Settings for turning text into terms."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from gistmill.section import Section

_SEPARATOR = re.compile("[,，、;；\t]")


def _read_if_path(value: object) -> object:
    if not isinstance(value, str | Path):
        return value
    from gistmill.readers.decoding import decode

    try:
        content = Path(value).expanduser().read_bytes()
    except OSError as error:
        raise ValueError(
            f"cannot read the word list {value} ({error.strerror}): "
            "give a file with one entry a line, or a list of words"
        ) from error
    return decode(content).splitlines()


def _tidy(entries: tuple[str, ...]) -> tuple[str, ...]:
    """Drop stray white space, blank entries and repeats."""
    return tuple(dict.fromkeys(" ".join(entry.split()) for entry in entries if entry.strip()))


def _split_groups(value: object) -> object:
    lines = _read_if_path(value)
    if not isinstance(lines, list | tuple):
        return lines
    groups = []
    for number, line in enumerate(lines, 1):
        group = _SEPARATOR.split(line) if isinstance(line, str) else line
        if isinstance(group, list | tuple) and len(members := _tidy(tuple(map(str, group)))) == 1:
            place = f"entry {number}" if lines is value else f"{value} line {number}"
            raise ValueError(
                f'{place} has one member, "{members[0]}": write each group as "car, automobile"'
            )
        groups.append(group)
    return groups


def _without_empty(groups: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
    return tuple(filter(None, groups))


WordList = Annotated[tuple[str, ...], BeforeValidator(_read_if_path), AfterValidator(_tidy)]
"""Words, given as a list or as the path of a file with one entry a line."""

WordGroups = Annotated[
    tuple[Annotated[tuple[str, ...], AfterValidator(_tidy)], ...],
    BeforeValidator(_split_groups),
    AfterValidator(_without_empty),
]
"""Groups of words, given as lists, as comma-separated strings or as a file of such lines."""


class TextSettings(Section, name="TextSettings"):
    """How text becomes terms."""

    language: str = Field(default="auto", pattern="^(auto|[a-z]{2})$")
    """Every document's language as an ISO 639-1 code, or `auto` to detect each one's."""

    terms: Literal["auto", "stem", "lemma", "form"] = "auto"
    """What counts as one term. `auto` takes lemmas in Russian and stems elsewhere."""

    stemmer: Literal["snowball", "porter", "lancaster"] = "snowball"
    """What makes English stems. Lancaster's merges the most words."""

    stop_words: WordList = ()
    """More words to ignore, in all their forms: a list, or a file with one a line."""

    keep: WordList = ()
    """Terms to keep whole, such as `Apple Watch`: a list, or a file with one a line."""

    synonyms: WordGroups = ()
    """Groups that count as one term, such as `car, automobile`: a list, or a file of them."""

    collocations: bool = False
    """Whether to find the collection's fixed word pairs and keep each as one term."""

    new_words: WordList = ()
    """Chinese words that the dictionary lacks. A run adds those that it learns."""

    def terms_in(self, language: str) -> str:
        """Return a language's kind of term: `terms`, or the name of the stemmer that makes them."""
        is_stemmed = language == "en" and self.terms in ("auto", "stem")
        return self.stemmer if is_stemmed and self.stemmer != "snowball" else self.terms
