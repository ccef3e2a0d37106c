"""Every setting, as one typed model."""

from typing import Annotated

from pydantic import Field

from gistmill.methods.classify.settings import ClassifySettings, FilterSettings
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.settings import TopicSettings
from gistmill.readers.formats import OutputFormat
from gistmill.readers.settings import InputSettings
from gistmill.section import Section
from gistmill.spaces.settings import FeatureSettings
from gistmill.text.settings import TextSettings


class NamedTopicSettings(TopicSettings, name="NamedTopicSettings"):
    """How topics are fitted and named."""

    names: dict[int, Annotated[str, Field(min_length=1)]] = Field(default_factory=dict)
    """Your own names, by topic id: `topics.names.3=Sport`. They outlast refits."""

    @property
    def fitting(self) -> TopicSettings:
        """The settings that the fit reads, so that a new name causes no refit."""
        return TopicSettings(**self.model_dump(exclude={"names"}))


class RunSettings(Section, name="RunSettings"):
    """How the work is divided and when models are fitted again."""

    seed: int = Field(default=0, ge=0, lt=2**31)
    """The seed of every random choice."""

    workers: int | None = Field(default=None, ge=1, le=512)
    """The size of the local Dask cluster. By default one worker a core, up to eight."""

    scheduler: str | None = Field(default=None, min_length=1)
    """The address of a running Dask cluster, used in place of a local one."""

    partition_characters: int = Field(default=8_000_000, ge=1)
    """The most text that a partition is meant to hold."""

    sample_characters: int = Field(default=24_000_000, ge=1)
    """How much text the topic and phrase models are fitted on."""

    example_characters: int = Field(default=64_000_000, ge=100_000)
    """How much labelled text the classifiers learn from. Past it, common labels are sampled."""

    refit_share: float = Field(default=0.2, ge=0)
    """Refit when the documents added, changed and removed pass this share of those last fitted."""

    retries: int = Field(default=4, ge=0, le=10)
    """How often a task is tried again after a passing fault; the wait doubles from 1.5 seconds."""

    keep_hours: float = Field(default=24.0, ge=0)
    """How long a snapshot stays readable after the next one is made."""


class OutputSettings(Section, name="OutputSettings"):
    """What `--output` delivers."""

    format: OutputFormat = "jsonl"
    """The format of each delivered file."""


class Settings(Section, name="Settings"):
    input: InputSettings = InputSettings()
    text: TextSettings = TextSettings()
    topics: NamedTopicSettings = NamedTopicSettings()
    phrases: PhraseSettings = PhraseSettings()
    classify: ClassifySettings = ClassifySettings()
    filter: FilterSettings = FilterSettings()
    features: FeatureSettings = FeatureSettings()
    run: RunSettings = RunSettings()
    output: OutputSettings = OutputSettings()
