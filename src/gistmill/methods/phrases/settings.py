"""Settings of lexical chains and phrase ranking."""

from typing import Literal

from pydantic import Field

from gistmill.section import Section
from gistmill.text.settings import WordList


class PhraseSettings(Section, name="PhraseSettings"):
    """How a document's topic phrases are chosen."""

    preset: Literal["default", "paper"] = "default"
    """`default` ranks every candidate by fitted weights; `paper` applies the paper's filters."""

    count: int = Field(15, ge=1, le=1000)
    """The most phrases that a document gets."""

    banned: WordList = ()
    """Phrases never to show, in any inflection. Longer phrases that contain one remain."""

    leading_topics: int = Field(3, ge=1, le=100)
    """How many of a document's topics give its topic words and signals, and get its phrases."""

    topic_words: int = Field(30, ge=1, le=1000)
    """How many words each leading topic gives."""

    chain_words: int = Field(48, ge=2, le=2000)
    """How many of a document's most frequent nouns and verbs are chained; `paper` takes 1,000."""

    cooccurrence_weight: float = Field(0.6, ge=0, le=1)
    """The paper's λ: the share of relatedness that comes from co-occurrence, not from WordNet."""

    link_threshold: float = Field(0.38, gt=0, le=1)
    """The relatedness that a word needs to join a chain."""

    topic_threshold: float = Field(0.1, ge=0, le=1)
    """The relatedness to a topic word that a chain needs to be kept."""

    strong_deviations: float = Field(2.0, ge=0, le=10)
    """How many standard deviations above the mean score a strong chain lies."""

    min_cof: float = Field(0.65, ge=0, le=1)
    """The paper's γ: the co-occurrence frequency that a phrase needs. Only for `preset=paper`."""

    cof_counts: Literal["collection", "document"] = "collection"
    """Where the co-occurrence frequency is counted. Only for `preset=paper`."""

    min_degree: float = Field(0.0, ge=0, le=1)
    """The score below which a phrase is left out."""
