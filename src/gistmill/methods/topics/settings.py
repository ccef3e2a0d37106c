"""Settings of the topic model."""

from typing import Annotated, Literal

from pydantic import Field

from gistmill.section import Section

MAX_TOPICS = 2000
MAX_SHARDS = 8

Prior = Annotated[float, Field(ge=1e-6, le=1e3)]


class TopicSettings(Section, name="TopicSettings"):
    """How topics are fitted."""

    count: Annotated[int, Field(ge=1, le=MAX_TOPICS)] | Literal["auto"] = "auto"
    """The number of topics, at most one a document; `auto` finds up to 25."""

    alpha: Prior | Literal["auto"] = "auto"
    """The prior weight of each topic in a document; `auto` learns it."""

    beta: Prior | Literal["auto"] = "auto"
    """The prior weight of each word in a topic; `auto` learns it."""

    iterations: int = Field(default=500, ge=1, le=1_000_000)
    """The most sweeps of the sampler over the text."""

    burn_in: int = Field(default=100, ge=0)
    """The first sweeps, at most half of all, whose counts do not enter the model."""

    tolerance: float = Field(default=2e-4, ge=0, le=1)
    """Stop when ten sweeps raise the log-likelihood by less than this share; 0 never stops."""

    words: Literal["nouns", "all"] = "nouns"
    """Which words to model: nouns and names, or every word but stop words."""

    damp_repeats: bool = True
    """Whether a word found n times in a document counts as √n times while fitting."""

    min_documents: int = Field(default=5, ge=1)
    """Leave out words found in fewer documents; lowered for a small collection."""

    max_share: float = Field(default=0.8, gt=0, le=1)
    """Leave out words found in a larger share of the documents."""

    max_terms: int = Field(default=50_000, ge=1)
    """The most words that the model keeps."""

    shards: Annotated[int, Field(ge=1, le=MAX_SHARDS)] | Literal["auto"] = "auto"
    """The parts that workers sample at the same time; `auto` goes by the amount of text."""


PAPER = TopicSettings(
    count=20,
    alpha=2.0,
    beta=0.5,
    iterations=1000,
    burn_in=100,
    tolerance=0,
    words="all",
    damp_repeats=False,
)
