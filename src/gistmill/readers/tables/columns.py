"""Which column of a table plays which part, and which holds the prose if none is called `text`."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from gistmill.readers.cleaning.blocks import word_count
from gistmill.readers.document import Unclear
from gistmill.readers.settings import InputSettings

_LIKELY_TEXT = re.compile(
    "text|body|content|abstract|descr|message|comment|review|feedback"
    "|текст|описание|отзыв|коммент|сообщение|正文|内容|描述|评论|评价|摘要"
)
_FEWEST_WORDS = 3
_LEAD = 2.5  # times the words of any other column of prose
_NO_WORDS = re.compile(
    r"^\s*(?:\{|\[\s*[\"'{]).*|[!-~]*[/@_\\][!-~]*", re.S
)  # JSON, paths, addresses
_RUNNING_WORD = re.compile(r"(?<!\S)[^\W\d_]+")
_BODY = re.compile("(?i)body|content|message|текст|正文|内容|评价|评论")
_NO_PROSE = re.compile(".{0,4}(?:地址|名称)")  # addresses and names, which have no capitals here
_PROMPT = ("?", ":", "？", "：")


@dataclass(frozen=True, slots=True)
class Columns:
    """Headers as the table spells them; None where it lacks the column."""

    id: str | None
    title: str | None
    texts: tuple[str, ...]
    label: str | None
    date: str | None


def column_key(header: str) -> str:
    """Return a header without the differences that people do not see or mean: case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", header).replace("\ufeff", "").lower().split())


def known_keys(settings: InputSettings) -> set[str]:
    """Return the headers that mark a row as the header row."""
    named = (name for _, name in _named(settings))
    return {"id", "title", "text", "label", "labels", "date", *map(column_key, named)}


def find_columns(header: Sequence[str], settings: InputSettings) -> Columns:
    """Return the columns that a header has."""

    def find(*names: str) -> str | None:
        return next((found for name in names for found in _matches(header, name)), None)

    label = settings.label_column
    return Columns(
        id=find(settings.id_column or "id"),
        title=find(settings.title_column or "title"),
        texts=tuple(found for name in settings.text_column if (found := find(name))),
        label=find("labels", "label") if label is None else find(label) if label else None,
        date=find(settings.date_column or "date"),
    )


def is_likely_text(header: str) -> bool:
    return _LIKELY_TEXT.search(header.lower()) is not None


def require_columns(
    header: Sequence[str], settings: InputSettings, prose: Sequence[str] = ()
) -> None:
    """Raise `Unclear` if the header lacks a column that was named, or has two that fit."""
    for role, name in _named(settings):
        if not _matches(header, name):
            likely = [*prose, *filter(is_likely_text, header)]
            example = likely[0] if role == "text" and likely else "NAME"
            found = ", ".join(column[:40] for column in header[:30])
            raise Unclear(
                f'has no "{name}" column (found: {found}{", ..." * (len(header) > 30)}). '
                f"Use {_option(role, example)}."
            )
    if settings.label_column is None and _matches(header, "label") and _matches(header, "labels"):
        raise Unclear(f'has both "label" and "labels". Use {_option("label", "NAME")}.')


def _matches(header: Sequence[str], name: str) -> list[str]:
    key = column_key(name)
    return [name] if name in header else [found for found in header if column_key(found) == key]


def _named(settings: InputSettings) -> list[tuple[str, str]]:
    names = [
        *(("text", name) for name in settings.text_column),
        ("id", settings.id_column),
        ("title", settings.title_column),
        ("label", settings.label_column),
        ("date", settings.date_column),
    ]
    return [(role, name) for role, name in names if name]


def _option(role: str, name: str) -> str:
    prefix = f"--set input.{role}_column=" if role in ("title", "date") else f"--{role}-column "
    return prefix + (name if name.isalnum() else shlex.quote(name))


def prose_columns(rows: Sequence[dict[str, str]], header: Sequence[str]) -> list[str]:
    """Return the columns that could be the prose of these rows: one, if it is plainly that."""
    words = {name: _prose_words([row.get(name, "") for row in rows]) for name in header}
    words |= dict.fromkeys(filter(_NO_PROSE.fullmatch, header), 0)
    ranked = sorted(filter(words.__getitem__, header), key=words.__getitem__, reverse=True)
    rivals = [name for name in ranked if _LEAD * words[name] > words[ranked[0]]]
    # A telling header wins even while its cells are short, so the choice stays as the table grows.
    named = [
        name
        for name in header
        if is_likely_text(name) and (name in rivals or _BODY.fullmatch(name))
    ]
    return named if len(named) == 1 and ranked else rivals


def is_header(names: Sequence[str], rows: Sequence[dict[str, str]]) -> bool:
    """Return whether a first row names the columns, and is not a row like the others."""
    return not any(
        name.isdigit()
        or any(row.get(name) == name for row in rows)
        or (word_count(name) > 4 and _is_running(name) and not name.endswith(_PROMPT))
        for name in names
    )


def _prose_words(cells: list[str]) -> int:
    """Return the words of a column, or 0 if it holds names, codes or a few stock values."""
    filled = [_NO_WORDS.sub("", cell[:2000]) for cell in cells if cell.strip()]
    distinct = set(filled)
    if 2 * sum(map(_is_running, distinct)) < len(distinct) or 5 * len(distinct) <= len(filled):
        return 0
    return sum(map(word_count, filled))


def _is_running(cell: str) -> bool:
    """Names and addresses have several words too, but nearly all with a capital."""
    words = _RUNNING_WORD.findall(cell)
    return word_count(cell) >= _FEWEST_WORDS and 4 * sum(map(str.istitle, words)) < 3 * len(words)
