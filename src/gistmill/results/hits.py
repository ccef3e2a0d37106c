"""What a search takes and gives."""

from dataclasses import dataclass
from typing import Literal, TypedDict

SpaceName = Literal["tfidf", "lsa", "signature"]


class SearchOptions(TypedDict, total=False):
    space: SpaceName
    """Where texts are compared. The default, "tfidf", finds only documents with a shared word."""
    label: str | None
    """Keep the documents that have this label, or match the filter of this name."""
    topic: int | str | None
    """Keep the documents whose leading topic has this id or name."""
    within: str | None
    """Keep the documents that were saved under this name."""
    limit: int | None
    """How many documents to return and to save. By default ten are returned, and all are saved."""
    save: str | None
    """Save the documents in the store under this name, for `within`."""


@dataclass(frozen=True)
class Hit:
    id: str
    source: str
    title: str
    score: float
    """The cosine, from 0 to 1."""
    snippet: str
    highlights: list[tuple[int, int]]
    """The start and end, in `snippet`, of each word that the query has too."""


class Hits(list[Hit]):
    """The best documents, the best first."""

    total: int = 0
    """How many documents were found in all."""
