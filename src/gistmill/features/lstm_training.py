"""Training the LSTM with JAX, on a GPU where it finds one."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gistmill.arrays import Bools, Floats, Ints
from gistmill.features.lstm import Array, Epoch, Lstm, advance, shares
from gistmill.features.sequences import padded, sequence_hashes
from gistmill.features.settings import FeatureSettings, LstmSettings

logger = logging.getLogger(__name__)

_MIN_STEPS = 10  # an epoch goes over a few examples several times
_MIN_VALIDATED, _MAX_VALIDATED = 20, 2000  # examples; fewer would stop the training by chance
_UNVALIDATED_EPOCHS = 8
_WORD_RATE = 0.1  # the step size of Adagrad, which moves the word vectors
_ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


class _State(NamedTuple):
    embedding: Array  # (features, dimensions)
    squares: Array  # (features,) Adagrad's sums of squared gradients
    weights: dict[str, Array]
    moments: Any  # Adam's


def train_lstm(
    sequences: list[Ints],
    targets: Bools,
    multilabel: bool,
    vectors: Floats,
    features: FeatureSettings,
    seed: int,
) -> tuple[Lstm, list[Epoch]]:
    """Return the network of the best epoch, and how every epoch went.

    `sequences` index `vectors`, and none is empty. `targets` is (sequences, labels).
    """
    settings, pooled = features.lstm, features.preset != "paper"
    random = np.random.default_rng(seed)
    training, validation = _split(sequences, targets, settings.validation, seed)
    epochs = settings.epochs if len(validation) else min(settings.epochs, _UNVALIDATED_EPOCHS)
    weights = _initial_weights(vectors.shape[1], settings.units, targets, random)
    state = _State(jnp.array(vectors), jnp.zeros(len(vectors)), weights, _ADAM.init(weights))
    history: list[Epoch] = []
    best = 0
    for epoch in range(epochs):
        results = []
        for rows in _batches(training, settings.batch_size, random):
            excerpts = [_excerpt(sequences[row], settings, pooled, random) for row in rows]
            tokens = padded(excerpts, len(rows), settings.training_tokens)
            batch = tokens, shares(tokens, pooled), targets[rows]
            state, result = _step(state, *batch, settings.learning_rate, multilabel)
            results.append(result)
        loss, accuracy = np.mean(jax.device_get(results), axis=0).tolist()
        weights = {name: np.array(values) for name, values in state.weights.items()}
        network = Lstm(np.array(state.embedding), weights, pooled)
        checked: list[Any] = [None, None]
        if len(validation):
            logits = network.logits([sequences[row] for row in validation])
            checked = [float(x) for x in _measure(logits, targets[validation], multilabel)]
        history.append(Epoch(loss, accuracy, *checked))
        logger.info(
            "LSTM epoch %d: %s", epoch + 1, history[-1], extra={"progress": (epoch + 1) / epochs}
        )
        if not epoch or not len(validation) or checked[0] < history[best].validation_loss:
            best, delivered = epoch, network
        elif epoch - best >= settings.patience:
            break
    history[best] = replace(history[best], kept=True)
    return delivered, history


def _split(sequences: list[Ints], targets: Bools, share: float, seed: int) -> tuple[Ints, Ints]:
    """Return the rows to train on and to validate on. Equal sequences stay on one side."""
    hashes = sequence_hashes(sequences, seed)
    order = np.lexsort([*np.packbits(targets, axis=1).T, hashes])
    distinct = np.unique(hashes)
    count = min(int(share * len(distinct)), _MAX_VALIDATED)
    validated = np.isin(hashes, distinct[: count if count >= _MIN_VALIDATED else 0])
    unlearned = ~targets[~validated].any(axis=0)
    validated &= ~np.isin(hashes, hashes[targets[:, unlearned].any(axis=1)])
    return order[~validated[order]], order[validated[order]]


def _batches(rows: Ints, size: int, random: np.random.Generator) -> Iterator[Ints]:
    """Yield an epoch's rows in batches of one size, since JAX compiles for each shape."""
    steps = max(-(-len(rows) // size), _MIN_STEPS)
    yield from np.resize(random.permutation(rows), (steps, size))


def _excerpt(
    tokens: Ints, settings: LstmSettings, drawn: bool, random: np.random.Generator
) -> Ints:
    """Return some of the words, in order. Fresh draws keep a text from being memorised."""
    if not drawn:
        return tokens[: settings.training_tokens]
    count = min(settings.training_tokens, (len(tokens) + 1) // 2)
    return tokens[np.sort(random.permutation(len(tokens))[:count])]


def _initial_weights(
    dimensions: int, units: int, targets: Bools, random: np.random.Generator
) -> dict[str, Floats]:
    weights = {
        "input": random.normal(0, 1, (dimensions, 4 * units)),  # word vectors have length 1
        "recurrent": random.normal(0, 0.5 / np.sqrt(units), (units, 4 * units)),
        "bias": np.repeat([0, 0, 1, 0], units),  # the forget gate starts open
        "output": np.zeros((units, targets.shape[1])),
        "output_bias": np.log((targets.sum(axis=0) + 1) / (len(targets) + 1)),
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}


def forward(weights: dict[str, Array], words: Array, step_shares: Array) -> Array:
    """Return (rows, labels) logits of (steps, rows, dimensions) word vectors."""

    def read(states: tuple[Array, Array], inputs: Array) -> tuple[tuple[Array, Array], Array]:
        states = advance(jnp, inputs + states[0] @ weights["recurrent"], states[1])
        return states, states[0]

    start = jnp.zeros((words.shape[1], len(weights["recurrent"])))
    _, hidden = jax.lax.scan(read, (start, start), words @ weights["input"] + weights["bias"])
    summary = (step_shares.T[:, :, None] * hidden).sum(axis=0)
    return summary @ weights["output"] + weights["output_bias"]


@partial(jax.jit, static_argnames="multilabel")
def _measure(logits: Array, targets: Array, multilabel: bool) -> tuple[Array, Array]:
    """Return the mean cross-entropy and the accuracy."""
    wanted = targets.astype(logits.dtype)
    if multilabel:
        losses = optax.sigmoid_binary_cross_entropy(logits, wanted).sum(axis=1)
    else:
        losses = optax.softmax_cross_entropy(logits, wanted)
    return losses.mean(), wanted[jnp.arange(len(wanted)), logits.argmax(axis=1)].mean()


@partial(jax.jit, static_argnames="multilabel", donate_argnames="state")
def _step(
    state: _State, tokens: Array, step_shares: Array, targets: Array, rate: float, multilabel: bool
) -> tuple[_State, tuple[Array, Array]]:
    """Learn from one batch. Only its words' vectors move, so more features cost no time."""

    def loss(weights: dict[str, Array], words: Array) -> tuple[Array, Array]:
        return _measure(forward(weights, words, step_shares), targets, multilabel)  # type: ignore[no-any-return]

    tokens = tokens.T
    measured, (by_weight, by_word) = jax.value_and_grad(loss, (0, 1), has_aux=True)(
        state.weights, state.embedding[tokens]
    )
    directions, moments = _ADAM.update(by_weight, state.moments)
    weights = jax.tree.map(lambda old, change: old - rate * change, state.weights, directions)
    squares = state.squares.at[tokens].add(jnp.square(by_word).sum(axis=2))
    moves = -_WORD_RATE * by_word * jax.lax.rsqrt(squares[tokens] + 1e-8)[:, :, None]
    return _State(state.embedding.at[tokens].add(moves), squares, weights, moments), measured
