"""One document's results, with the reason for each."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gistmill.methods.classify.method import Evidence
from gistmill.results.catalogue import Catalogue
from gistmill.results.snapshot import Snapshot
from gistmill.storage.objects import read_record

if TYPE_CHECKING:
    from gistmill.methods.classify.classifier import Classifier
    from gistmill.text.corpus import Corpus


@dataclass(frozen=True)
class RankedPhrase:
    rank: int
    phrase: str
    score: float
    field: str
    """The "title" or the "text", in which the phrase stands from `start` to `end`."""
    start: int
    end: int
    count: int
    signals: dict[str, float]
    """What each group of signals added to the score."""


@dataclass(frozen=True)
class Chain:
    score: float
    centre: str | None
    words: list[str]


@dataclass(frozen=True)
class TopicWeight:
    topic: int
    name: str
    weight: float


@dataclass(frozen=True)
class Label:
    label: str | None
    """None if the classifier found that no label applies."""
    score: float
    method: str
    evidence: list[Evidence]
    """Empty for a label that was given."""


@dataclass(frozen=True)
class Match:
    profile: str
    score: float
    evidence: list[Evidence]
    """Empty if the match follows from a label that was given."""


@dataclass(frozen=True)
class Explanation:
    id: str
    source: str
    title: str
    language: str | None
    status: str
    reason: str | None
    date: datetime | None
    words: int
    snapshot: int
    text: str
    phrases: list[RankedPhrase]
    chains: list[Chain]
    topics: list[TopicWeight]
    labels: list[Label]
    matches: list[Match]


def explain(catalogue: Catalogue, number: int) -> Explanation:
    document = catalogue.document(number)
    names = {row["topic"]: row["name"] for row in catalogue.snapshot.table("topics").to_pylist()}
    predictions = catalogue.rows("predictions", number)
    given = any(row["method"] == "given" for row in predictions)
    reasons = _Reasons(catalogue.snapshot, document)
    return Explanation(
        **{name: own for name, own in document.items() if name in Explanation.__annotations__},
        phrases=[RankedPhrase(**row) for row in catalogue.rows("phrases", number)],
        chains=[Chain(**row) for row in catalogue.rows("chains", number)],
        topics=[
            TopicWeight(**row, name=names[row["topic"]])
            for row in catalogue.rows("document_topics", number)
        ],
        labels=[
            Label(**row, evidence=[] if given or not row["label"] else reasons.label(row["label"]))
            for row in predictions
        ],
        matches=[
            Match(**row, evidence=[] if given else reasons.match(row["profile"]))
            for row in catalogue.rows("matches", number)
        ],
    )


class _Reasons:
    """Asks the stored models about a document. They load slowly, so only when they are needed."""

    def __init__(self, snapshot: Snapshot, document: dict[str, Any]) -> None:
        self._store, self._models = snapshot.store, snapshot.manifest.models
        self._document = document

    def label(self, label: str) -> list[Evidence]:
        from gistmill.methods.classify.classifier import explain

        return explain(self._classifier, self._corpus, label)

    def match(self, profile: str) -> list[Evidence]:
        from gistmill.methods.classify.filters import Filters, explain_match

        assert self._models.labels and self._models.labels.filters
        filters = read_record(self._store, self._models.labels.filters, Filters)
        return explain_match(filters, self._corpus, profile)

    @cached_property
    def _classifier(self) -> Classifier:
        from gistmill.methods.classify.classifier import Classifier

        assert self._models.labels and self._models.labels.classifier
        return read_record(self._store, self._models.labels.classifier, Classifier)

    @cached_property
    def _corpus(self) -> Corpus:
        from gistmill.text.analysis import analyse

        title, text = self._document["title"], self._document["text"]
        return analyse([title], [text], self._models.generation.text)
