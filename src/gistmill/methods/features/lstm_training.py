"""Training the LSTM, with early stopping. JAX compiles a step, for a GPU if it finds one."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.features.lstm import Array, Epoch, Lstm, advance, padded, prominence, shares
from gistmill.spaces.settings import FeatureSettings, LstmSettings
from gistmill.text.sampling import content_hashes, hash_order, sample_rows

logger = logging.getLogger(__name__)

_MIN_STEPS = 10  # an epoch goes over a few examples several times
_MIN_VALIDATED, _MAX_VALIDATED = 20, 2000  # examples; fewer would stop the training by chance
_UNVALIDATED_EPOCHS = 5
_SMOOTHING = 0.1
_DRAWN = 0.8  # the chance that one of a text's first words is in an excerpt
_ADAM = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())
# Word vectors move by Adagrad. Its sums start high, or a rare word would memorise its one text.
_WORD_RATE, _FIRST_SQUARES = 0.5, 1e-4


class Loss(NamedTuple):
    multilabel: bool  # a sigmoid for each label, or else one softmax
    smoothing: float  # the share of a softmax's target that is spread over all labels


class State(NamedTuple):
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

    `sequences` index `vectors`, and `targets` is (sequences, labels).
    """
    settings, pooled = features.lstm, features.preset != "paper"
    loss, random = Loss(multilabel, _SMOOTHING if pooled else 0.0), np.random.default_rng(seed)
    delivered = _untrained(vectors, targets, settings.units, pooled, random)
    training, validation = _set_aside(sequences, targets, settings.validation, seed)
    if not len(training):
        return delivered, []
    most = settings.epochs if len(validation) else min(settings.epochs, _UNVALIDATED_EPOCHS)
    epochs = _descend(
        delivered, [sequences[row] for row in training], targets[training], loss, settings, random
    )

    history: list[Epoch] = []
    best, least_loss = 0, np.inf
    for index, (network, epoch) in enumerate(islice(epochs, most)):
        if len(validation):
            logits = network.logits([sequences[row] for row in validation])
            checked, accuracy = map(float, _measure(logits, targets[validation], loss))
            epoch = replace(epoch, validation_loss=checked, validation_accuracy=accuracy)
        history.append(epoch)
        if epoch.validation_loss is None or epoch.validation_loss < least_loss:
            delivered, best, least_loss = network, index, epoch.validation_loss or 0
        done = index - best >= settings.patience
        progress = 1.0 if done else (index + 1) / most
        logger.info("LSTM epoch %d: loss %.3f", index + 1, epoch.loss, extra={"progress": progress})
        if done:
            break
    history[best] = replace(history[best], kept=True)
    return delivered, history


def _untrained(
    vectors: Floats, targets: Bools, units: int, pooled: bool, random: np.random.Generator
) -> Lstm:
    """Return a network to start from.

    To be averaged, states should stay small, where tanh is linear and one strong word can outweigh
    many weak ones. So they start small and forgetful, and the output layer starts large. A last
    state must instead remember.
    """
    weights = {
        "input": random.normal(0, 0.15, (vectors.shape[1], 4 * units)),
        "recurrent": random.normal(0, 0.5 / np.sqrt(units), (units, 4 * units)),
        "bias": np.repeat([0, 0, -1, 0] if pooled else [0, -2, 4, 0], units),
        "output": random.normal(
            0, (16 if pooled else 4) / np.sqrt(units), (units, targets.shape[1])
        ),
        "output_bias": np.log((targets.sum(axis=0) + 1) / (len(targets) + 1)),
    }
    return Lstm(vectors, {name: own.astype(np.float32) for name, own in weights.items()}, pooled)


def _set_aside(sequences: list[Ints], targets: Bools, share: float, seed: int) -> tuple[Ints, Ints]:
    """Return the rows to train on and to validate on, in an order that depends on content alone.

    The second are a sample. Equal sequences stay on one side, empty ones are left out, and every
    label is trained on.
    """
    hashes = content_hashes((tokens.tobytes() for tokens in sequences), seed=seed)
    rows = hash_order(hashes, targets)
    rows = rows[[len(sequences[row]) > 0 for row in rows]]
    hashes, targets = hashes[rows], targets[rows]
    count = min(int(share * len(np.unique(hashes))), _MAX_VALIDATED)
    sample = sample_rows(hashes, budget=count if count >= _MIN_VALIDATED else 0)
    validated = np.isin(hashes, hashes[sample])
    untrained = ~targets[~validated].any(axis=0)
    validated &= ~np.isin(hashes, hashes[targets[:, untrained].any(axis=1)])
    return rows[~validated], rows[validated]


def _descend(
    network: Lstm,
    sequences: list[Ints],
    targets: Bools,
    loss: Loss,
    settings: LstmSettings,
    random: np.random.Generator,
) -> Iterator[tuple[Lstm, Epoch]]:
    """Yield the network after each epoch, without end."""
    state, width = _first_state(network), settings.training_tokens
    steps = max(-(-len(sequences) // settings.batch_size), _MIN_STEPS)
    while True:
        results = []
        # The last batch is filled up from the first, since JAX would compile for a second shape.
        for rows in np.resize(random.permutation(len(sequences)), (steps, settings.batch_size)):
            texts = [sequences[row] for row in rows]
            if network.pooled:
                texts = [_excerpt(tokens, width, random) for tokens in texts]
            tokens = padded(texts, width)
            batch = tokens.T, shares(tokens, network.pooled).T, targets[rows]
            state, result = _step(state, *batch, settings.learning_rate, loss)
            results.append(result)
        # Copies, because the next step overwrites the state's arrays.
        embedding, weights = jax.tree.map(np.array, (state.embedding, state.weights))
        mean_loss, accuracy = np.mean(jax.device_get(results), axis=0).tolist()
        yield Lstm(embedding, weights, network.pooled), Epoch(mean_loss, accuracy)


def _excerpt(tokens: Ints, most: int, random: np.random.Generator) -> Ints:
    """Return some of the words, in order. Fresh draws keep a text from being memorised.

    Words are drawn by their prominence, so an excerpt's plain mean is the text's weighted one.
    """
    return tokens[random.random(len(tokens)) < _DRAWN * prominence(len(tokens))][:most]


def _first_state(network: Lstm) -> State:
    squares = jnp.full(len(network.embedding), _FIRST_SQUARES, jnp.float32)
    weights = jax.device_put(network.weights)
    return State(jnp.array(network.embedding), squares, weights, _ADAM.init(weights))


def forward(weights: dict[str, Array], words: Array, shares: Array) -> Array:
    """Return (rows, labels) logits of (steps, rows, dimensions) words and (steps, rows) shares."""

    def read(states: tuple[Array, Array], inputs: Array) -> tuple[tuple[Array, Array], Array]:
        states = advance(jnp, inputs + states[0] @ weights["recurrent"], states[1])
        return states, states[0]

    start = jnp.zeros((words.shape[1], len(weights["recurrent"])), words.dtype)
    _, hidden = jax.lax.scan(read, (start, start), words @ weights["input"] + weights["bias"])
    return (shares[:, :, None] * hidden).sum(axis=0) @ weights["output"] + weights["output_bias"]


@partial(jax.jit, static_argnames="loss")
def _measure(logits: Array, targets: Array, loss: Loss) -> tuple[Array, Array]:
    """Return the mean cross-entropy and the accuracy."""
    wanted = targets.astype(logits.dtype)
    if loss.multilabel:
        losses = optax.sigmoid_binary_cross_entropy(logits, wanted).sum(axis=1)
    else:
        losses = optax.softmax_cross_entropy(logits, optax.smooth_labels(wanted, loss.smoothing))
    return losses.mean(), wanted[jnp.arange(len(wanted)), logits.argmax(axis=1)].mean()


@partial(jax.jit, static_argnames="loss", donate_argnames="state")
def _step(
    state: State, tokens: Array, shares: Array, targets: Array, rate: float, loss: Loss
) -> tuple[State, tuple[Array, Array]]:
    """Learn from (steps, rows) tokens. Only their vectors move, so more features cost no time."""

    def objective(weights: dict[str, Array], words: Array) -> Any:
        return _measure(forward(weights, words, shares), targets, loss)

    differentiate = jax.value_and_grad(objective, argnums=(0, 1), has_aux=True)
    measured, (by_weight, by_word) = differentiate(state.weights, state.embedding[tokens])
    directions, moments = _ADAM.update(by_weight, state.moments)
    weights = jax.tree.map(lambda old, change: old - rate * change, state.weights, directions)
    squares = state.squares.at[tokens].add(jnp.square(by_word).sum(axis=2))
    moves = -_WORD_RATE * by_word * jax.lax.rsqrt(squares[tokens])[:, :, None]
    return State(state.embedding.at[tokens].add(moves), squares, weights, moments), measured
