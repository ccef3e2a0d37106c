"""Which column of a table plays which part."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from gistmill.readers.document import Unclear
from gistmill.readers.settings import InputSettings

_LIKELY_TEXT = re.compile(
    "text|body|content|abstract|descr|message|comment|review|feedback"
    "|текст|описание|отзыв|коммент|сообщение|正文|内容|描述|评论|摘要"
)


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
