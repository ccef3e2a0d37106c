"""A snapshot's models as one value, without its documents: what `export model` writes."""

from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import pyarrow as pa

from gistmill.errors import StoreError
from gistmill.methods.classify.classifier import Classifier
from gistmill.methods.classify.filters import Filters
from gistmill.methods.phrases.degree import TopicDegree
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.model import TopicModel
from gistmill.readers.settings import InputSettings
from gistmill.records import Record, from_parquet
from gistmill.results.snapshot import Snapshot
from gistmill.storage.locations import canonical, open_file
from gistmill.storage.objects import Ref, read_record


@dataclass(frozen=True)
class ModelFile(Record, name="ModelFile"):
    version: str  # of the gistmill that wrote it
    input: InputSettings
    topics: TopicModel
    topic_ids: list[int]  # in the model's order
    topic_names: list[str]
    phrases: PhraseModel  # with the settings by which texts are read
    phrase_settings: PhraseSettings
    degree: TopicDegree | None
    classifier: Classifier | None
    filters: Filters | None

    @staticmethod
    def of(snapshot: Snapshot) -> ModelFile:
        def read[R: Record](ref: Ref | None, kind: type[R]) -> R | None:
            return read_record(snapshot.store, ref, kind) if ref else None

        models, settings = snapshot.manifest.models, snapshot.manifest.settings
        generation, labels = models.generation, models.labels
        (topics,) = snapshot.parts("topics", ["topic", "name"])
        names = dict(zip(*topics.to_pydict().values(), strict=True))
        return ModelFile(
            version=metadata.version("gistmill"),
            input=settings.input,
            topics=read_record(snapshot.store, generation.model, TopicModel),
            topic_ids=generation.ids,
            topic_names=[names[own] for own in generation.ids],
            phrases=read_record(snapshot.store, generation.phrase_model, PhraseModel),
            phrase_settings=settings.phrases,
            degree=read(models.ranking.degree, TopicDegree),
            classifier=read(labels.classifier if labels else None, Classifier),
            filters=read(labels.filters if labels else None, Filters),
        )

    @staticmethod
    def read(location: str | Path) -> ModelFile:
        remedy = "Make one with: gistmill export model --output FILE"
        try:
            with open_file(canonical(location)) as file:
                return from_parquet(file.read(), ModelFile)
        except FileNotFoundError, IsADirectoryError:
            raise StoreError(f"{location} does not exist, or is no file. {remedy}") from None
        except (StoreError, pa.ArrowException, KeyError, TypeError, ValueError) as error:
            raise StoreError(
                f"{location} is no model, is damaged, or comes from a newer gistmill. {remedy}"
            ) from error
