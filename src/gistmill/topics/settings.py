"""Settings of the topic model."""

from typing import Annotated, Literal

from pydantic import Field

from gistmill.section import Section

Prior = Annotated[float, Field(ge=1e-6, le=1e3)]


class TopicSettings(Section):
    """How topics are fitted."""

    count: Annotated[int, Field(ge=1, le=2000)] | Literal["auto"] = 20
    """The number of topics, lowered when there is too little text; `auto` chooses it."""

    alpha: Prior | Literal["auto"] = "auto"
    """The prior weight of each topic in a document; `auto` learns it."""

    beta: Prior | Literal["auto"] = "auto"
    """The prior weight of each word in a topic; `auto` learns it."""

    iterations: int = Field(500, ge=1, le=1_000_000)
    """The most sweeps of the sampler over the text."""

    burn_in: int = Field(100, ge=0)
    """The sweeps before the sampler's counts enter the model and it may stop."""

    tolerance: float = Field(2e-4, ge=0, le=1)
    """Stop when ten sweeps raise the log-likelihood by less than this share; 0 never stops."""

    words: Literal["topical", "all"] = "topical"
    """`topical` models nouns and names that belong to a subject; `all`, every word but stop words."""

    min_documents: int = Field(5, ge=1)
    """Leave out words found in fewer documents; lowered for a language with little text."""

    max_share: float = Field(0.3, gt=0, le=1)
    """Leave out words found in a larger share of their language's documents."""

    max_terms: int = Field(30_000, ge=1)
    """The most words that the model keeps of one language."""


PAPER = TopicSettings(
    count=20, alpha=2.0, beta=0.5, iterations=1000, burn_in=100, tolerance=0, words="all"
)
