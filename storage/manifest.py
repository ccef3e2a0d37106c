"""What a snapshot consists of. Its manifest names every object of one whole state of the store."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from gistmill.settings import Settings
from gistmill.storage.objects import Ref, Value
from gistmill.storage.runs import Job
from gistmill.storage.shards import Shard, Span
from gistmill.text.settings import TextSettings

FORMAT = 2


class Tally(Value):
    """Counts over documents, which add up across partitions."""

    statuses: dict[str, int] = {}
    outdated: dict[str, int] = {}  # by status: documents whose file can no longer be read
    languages: dict[str, int] = {}
    topics: dict[int, float] = {}  # the documents' summed weights
    labels: dict[str, int] = {}
    matches: dict[str, int] = {}
    words: dict[str, int] = {}  # tokens that are "known" and "unknown" to the topic model

    @property
    def problems(self) -> dict[str, int]:
        return self.statuses | {"outdated": sum(self.outdated.values())}

    @staticmethod
    def total(tallies: Iterable[Tally]) -> Tally:
        sums: dict[str, Counter[object]] = {name: Counter() for name in Tally.model_fields}
        for tally in tallies:
            for name, counts in tally:
                sums[name].update(counts)
        return Tally.model_validate({name: dict(own.most_common()) for name, own in sums.items()})


class Published(Value):
    """Some of a partition's tables, which are computed together."""

    fingerprint: str = ""  # a digest of the code, the models and the settings behind them
    tables: dict[str, Ref]
    tally: Tally = Tally()


class Partition(Span):
    """Documents that are processed together. Their addresses lie in the range."""

    number: int
    members: Ref  # what the ledger says of each document, by address
    documents: Ref  # their texts and cells, in the same order
    rows: int
    snapshot: int  # that last added or changed one of them
    characters: int = 0
    texts: int = 0  # documents that have any text
    labelled: int = 0  # documents with labels from the input, or corrections
    chinese: bool = True  # it may hold Chinese, so new words may be learned from it
    text_digest: str = ""
    label_digest: str = ""
    published: dict[str, Published] = {}  # "documents", "index", "topics" and "labels"
    cache: Ref | None = None  # its words' stems and tags, which are slow to compute

    @property
    def tables(self) -> dict[str, Ref]:
        return {name: ref for own in self.published.values() for name, ref in own.tables.items()}

    @property
    def tally(self) -> Tally:
        return Tally.total(own.tally for own in self.published.values())


class Collection(Value):
    """Documents in partitions, and the ledger that says which files hold them."""

    files: list[Shard] = [Shard()]
    holdings: list[Shard] = [Shard()]
    partitions: list[Partition] = []
    next_partition: int = 0
    next_address: int = 0
    next_reading: int = 0
    format_1: dict[str, Ref] = {}  # the ledger of a store that has not been migrated

    @property
    def count(self) -> int:
        return sum(partition.rows for partition in self.partitions)


class Changes(Value):
    """How a run changed the collection, in documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    drift: int = 0  # texts that came or went


class NumberedTopics(Value):
    model: Ref
    ids: list[int]  # of the model's topics, in its order


class Generation(NumberedTopics):
    """The topic and phrase models, which stay as they are until a refit."""

    next_id: int
    phrase_model: Ref
    text: TextSettings  # with the new words and collocations that were found
    documents: int
    drift: int = 0
    earlier: dict[str, NumberedTopics] = {}  # the last topics under other settings, by their digest


class Ranking(Value):
    """What follows from a generation and the settings for phrases."""

    fingerprint: str = ""
    degree: Ref | None  # fitted to the user's gold phrases
    descriptions: Ref  # of the topics


class LabelModels(Value):
    """What was learned from the examples."""

    fingerprint: str = ""
    classifiers: dict[str, Ref]
    chosen: str | None
    validation: dict[str, float]  # each method's score, by which it was chosen
    filters: Ref | None
    features: Ref
    metrics: Ref
    report_tables: dict[str, Ref] = {}  # confusion, curve, signatures
    space: Ref | None
    scarce: dict[str, bool] = {}  # whether each language has too few examples

    @property
    def classifier(self) -> Ref | None:
        return self.classifiers[self.chosen] if self.chosen else None


class Models(Value):
    generation: Generation
    ranking: Ranking
    labels: LabelModels | None


class Contents(Value):
    """All that a run computes."""

    tables: dict[str, list[Ref]]
    documents: Collection
    examples: Collection
    models: Models
    refit: str | None = None  # why the topics were fitted again
    changes: Changes
    tally: Tally
    notes: list[str]
    cache: Ref | None = None  # the choice of examples, which the next run is likely to repeat


class Manifest(Contents):
    format: int = FORMAT
    snapshot: int
    run: str
    created: datetime
    job: Job
    settings: Settings
    code: str  # the version of the code and the libraries
    fingerprint: str  # a digest of the settings and side inputs that shape the results
    reruns: dict[str, int]
    undelivered: dict[str, str]  # the folder that each name in `deliveries/` is still owed to

    @property
    def delivery(self) -> str:
        """The name of its delivery. A number alone comes again if a manifest is deleted."""
        return f"{self.snapshot:06d}-{self.run}"
