"""An LSTM over documents reduced to their selected features (Gao, Zhao and Liu)."""

from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa

from gistmill.arrays import Floats, Ints
from gistmill.methods.classify.method import Evidence, Scorer, TrainingSet, strongest
from gistmill.methods.features.lstm import Epoch, Lstm
from gistmill.spaces.vocabulary import term_sequences
from gistmill.text.corpus import Corpus

_CURVE = pa.schema(
    {
        "epoch": pa.int64(),
        "loss": pa.float64(),
        "accuracy": pa.float64(),
        "validation_loss": pa.float64(),
        "validation_accuracy": pa.float64(),
        "kept": pa.bool_(),
    }
)


@dataclass(frozen=True)
class LstmScorer(Scorer, name="LstmScorer"):
    terms: list[str]  # (features,)
    words: list[str]  # (features,)
    max_tokens: int
    multilabel: bool
    network: Lstm
    epochs: list[Epoch]

    def scores(self, corpus: Corpus) -> Floats:
        sequences = _reduce(corpus, self.terms, self.max_tokens)
        scores = self._scores(sequences)
        scores[[not len(tokens) for tokens in sequences]] = np.nan
        return scores

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        """Weigh each term by how far the label's score falls when the text is read without it."""
        (tokens,) = _reduce(document, self.terms, self.max_tokens)
        terms = np.unique(tokens)
        scores = self._scores([tokens, *(tokens[tokens != term] for term in terms)])[:, label]
        return strongest("term", [self.words[term] for term in terms], scores[0] - scores[1:])

    def curve(self) -> pa.Table:
        """Return the loss and the accuracy of each epoch."""
        rows = [{"epoch": number, **asdict(one)} for number, one in enumerate(self.epochs, 1)]
        return pa.Table.from_pylist(rows, _CURVE)

    def _scores(self, sequences: list[Ints]) -> Floats:
        logits = self.network.logits(sequences)
        # A softmax leaves the common level of the logits to chance.
        return logits if self.multilabel else logits - logits.mean(axis=1, keepdims=True)


def fit(training: TrainingSet) -> LstmScorer:
    from gistmill.methods.features.lstm_training import train_lstm

    selection, features = training.selection, training.features
    assert selection is not None
    # Only a mean of states carries over from short excerpts to longer texts.
    paper = features.preset == "paper"
    max_tokens = features.lstm.training_tokens if paper else features.lstm.max_tokens
    sequences = _reduce(training.corpus, selection.terms, max_tokens)
    network, epochs = train_lstm(
        sequences, training.targets, training.multilabel, selection.vectors, features, training.seed
    )
    return LstmScorer(
        selection.terms, selection.words, max_tokens, training.multilabel, network, epochs
    )


def _reduce(corpus: Corpus, terms: list[str], max_tokens: int) -> list[Ints]:
    return [tokens[:max_tokens] for tokens in term_sequences(corpus, terms)]
