"""Settings of word vectors, feature selection, signatures and the LSTM."""

from typing import Literal

from pydantic import Field

from gistmill.section import Section


class EmbeddingSettings(Section, name="EmbeddingSettings"):
    """How word vectors are trained when the user gives none."""

    dimensions: int = Field(default=128, ge=2, le=1024)
    """The length of a word vector."""
    window: int = Field(default=12, ge=1, le=100)
    """How many words on each side are a word's context."""
    epochs: int = Field(default=20, ge=1, le=1000)
    """The most passes over the corpus; `budget` ends the training of a large corpus sooner."""
    budget: int = Field(default=6_000_000, ge=1000)
    """The most tokens read, over all passes, for vectors that a classifier will use."""
    quick_budget: int = Field(default=450_000, ge=1000)
    """The same for vectors that only serve the `features` table."""


class SelectionSettings(Section, name="SelectionSettings"):
    """Enhanced hybrid feature selection (EHFS)."""

    duplicate_cosine: float = Field(default=0.8, gt=0, le=1)
    """Two terms whose absolute cosine is above this are duplicates."""
    max_duplicates: float = Field(default=0.2, ge=0, le=1)
    """The largest share of a label's terms that may be dropped as duplicates."""
    keep: float = Field(default=0.6, gt=0, le=1)
    """The share of a label's terms that each of the two MAD rankings keeps."""
    min_df: int = Field(default=2, ge=1)
    """A term in fewer examples is not ranked, unless its label has under 50 examples."""
    enhanced: float = Field(default=0.25, ge=0, le=1)
    """The share of a label's rarer features, highest MAD first, that bring in their neighbours."""
    neighbours: int = Field(default=3, ge=0, le=100)
    """How many nearest words each of those features brings in."""


class SignatureSettings(Section, name="SignatureSettings"):
    """Semantic signatures."""

    clusters: int = Field(default=400, ge=2, le=5000)
    """The most word clusters, which is a signature's length. A small vocabulary gets fewer."""


class LstmSettings(Section, name="LstmSettings"):
    """The LSTM of `ehfs-lstm`."""

    units: int = Field(default=32, ge=2, le=1024)
    """The length of the hidden state."""
    max_tokens: int = Field(default=512, ge=1, le=100_000)
    """How many of a document's selected words are read, from its start."""
    training_tokens: int = Field(default=64, ge=1, le=4096)
    """How many of those a training step reads, drawn afresh. `paper` reads the first ones only."""
    epochs: int = Field(default=30, ge=1, le=1000)
    """The most passes over the examples."""
    patience: int = Field(default=3, ge=1, le=1000)
    """Training stops after this many epochs without a better validation loss."""
    validation: float = Field(default=0.1, ge=0, le=0.5)
    """The share of the training examples that decides when to stop."""
    batch_size: int = Field(default=32, ge=1, le=4096)
    """Examples in a training step."""
    learning_rate: float = Field(default=0.001, gt=0, le=1)
    """The step size of Adam."""


class FeatureSettings(Section, name="FeatureSettings"):
    """Word vectors and the two methods that are built on them."""

    preset: Literal["default", "paper"] = "default"
    """`paper` follows the literal procedures of the EHFS and signature papers."""
    vectors: str | None = Field(default=None, min_length=1)
    """The local path of pretrained word vectors (`.bin` or `.vec`), used in place of training."""
    embedding: EmbeddingSettings = EmbeddingSettings()
    """How word vectors are trained."""
    selection: SelectionSettings = SelectionSettings()
    """Enhanced hybrid feature selection."""
    signature: SignatureSettings = SignatureSettings()
    """Semantic signatures."""
    lstm: LstmSettings = LstmSettings()
    """The LSTM."""
