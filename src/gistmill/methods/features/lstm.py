"""An LSTM over word vectors. JAX trains it, and NumPy alone runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from gistmill.arrays import Floats, Ints
from gistmill.records import Record

type Array = Any  # of NumPy or of JAX

_BATCH = 128  # texts of about one length that are read side by side


@dataclass(frozen=True)
class Epoch(Record, name="Epoch"):
    """How an epoch of training went. With few examples, nothing is validated."""

    loss: float
    accuracy: float  # the share of examples whose best-scored label is a right one
    validation_loss: float | None = None
    validation_accuracy: float | None = None
    kept: bool = False  # whether the delivered weights are this epoch's


@dataclass(frozen=True)
class Lstm(Record, name="Lstm"):
    """An embedding layer, one LSTM layer and an output layer.

    The weights are `input` (dimensions, 4 units), `recurrent` (units, 4 units), `bias` (4 units,),
    `output` (units, labels) and `output_bias` (labels,), all float32. The four blocks of units are
    the new content and the input, forget and output gates.
    """

    embedding: Floats  # (features, dimensions) float32
    weights: dict[str, Floats]
    pooled: bool  # whether the output layer sees a mean of the states, or else the last one

    def logits(self, sequences: Sequence[Ints]) -> Floats:
        """Return (sequences, labels) inputs of the softmax."""
        logits = np.zeros((len(sequences), len(self.weights["output_bias"])))
        order = np.argsort([len(tokens) for tokens in sequences], kind="stable")
        with threadpool_limits(1):
            for start in range(0, len(order), _BATCH):
                rows = order[start : start + _BATCH]
                tokens = padded([sequences[row] for row in rows], len(sequences[rows[-1]]))
                logits[rows] = self._read(tokens)
        return logits

    def _read(self, tokens: Ints) -> Floats:
        # vecmat, unlike a matrix product, rounds a text's sums alike whatever the other texts are.
        weights = self.weights
        hidden = cell = summary = np.zeros((len(tokens), len(weights["recurrent"])), np.float32)
        terms, places = np.unique(tokens, return_inverse=True)
        inputs = np.vecmat(self.embedding[terms], weights["input"]) + weights["bias"]
        state_shares = shares(tokens, self.pooled, prominence(tokens.shape[1]))
        for column, share in zip(places.T, state_shares.T, strict=True):
            hidden, cell = advance(
                np, inputs[column] + np.vecmat(hidden, weights["recurrent"]), cell
            )
            summary = summary + share[:, None] * hidden
        return np.asarray(np.vecmat(summary, weights["output"]) + weights["output_bias"])


def advance(numpy: ModuleType, gates: Array, cell: Array) -> tuple[Array, Array]:
    """Return the next hidden and cell states. `numpy` is NumPy itself or `jax.numpy`."""
    units = cell.shape[1]
    opened = (1 + numpy.tanh(gates[:, units:] / 2)) / 2  # the logistic function
    admit, retain, emit = opened[:, :units], opened[:, units:-units], opened[:, -units:]
    cell = retain * cell + admit * numpy.tanh(gates[:, :units])
    return emit * numpy.tanh(cell), cell


def prominence(steps: int) -> Floats:
    """Return a weight for each place in a text. Its title and opening say most about it."""
    return np.minimum(1, 24 / (np.arange(steps) + 8))


def shares(tokens: Ints, pooled: bool, emphasis: Floats | float = 1.0) -> Floats:
    """Return (rows, steps) weights of the hidden states in what the output layer sees."""
    present = tokens >= 0
    if not pooled:
        last = present.sum(axis=1, keepdims=True) - 1
        return np.asarray(np.arange(tokens.shape[1]) == last, np.float32)
    weights = present * emphasis
    totals = weights.cumsum(axis=1)[:, -1:]  # unlike a sum, rounded alike for any padding
    return np.asarray(weights / np.maximum(totals, 1), np.float32)


def padded(sequences: Sequence[Ints], width: int) -> Ints:
    """Return (sequences, width) tokens, with -1 after each sequence's end."""
    tokens = np.full((len(sequences), width), -1, np.int32)
    for row, sequence in zip(tokens, sequences, strict=True):
        row[: len(sequence)] = sequence
    return tokens
