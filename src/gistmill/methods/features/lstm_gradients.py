"""One step of gradient descent on the LSTM, compiled by JAX for a GPU if it finds one."""

from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax

from gistmill.methods.features.lstm import Array, Lstm, advance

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


def first_state(network: Lstm) -> State:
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
def measure(logits: Array, targets: Array, loss: Loss) -> tuple[Array, Array]:
    """Return the mean cross-entropy and the accuracy."""
    wanted = targets.astype(logits.dtype)
    if loss.multilabel:
        losses = optax.sigmoid_binary_cross_entropy(logits, wanted).sum(axis=1)
    else:
        losses = optax.softmax_cross_entropy(logits, optax.smooth_labels(wanted, loss.smoothing))
    return losses.mean(), wanted[jnp.arange(len(wanted)), logits.argmax(axis=1)].mean()


@partial(jax.jit, static_argnames="loss", donate_argnames="state")
def step(
    state: State, tokens: Array, shares: Array, targets: Array, rate: float, loss: Loss
) -> tuple[State, tuple[Array, Array]]:
    """Learn from (steps, rows) tokens. Only their vectors move, so more features cost no time."""

    def objective(weights: dict[str, Array], words: Array) -> Any:
        return measure(forward(weights, words, shares), targets, loss)

    differentiate = jax.value_and_grad(objective, argnums=(0, 1), has_aux=True)
    measured, (by_weight, by_word) = differentiate(state.weights, state.embedding[tokens])
    directions, moments = _ADAM.update(by_weight, state.moments)
    weights = jax.tree.map(lambda old, change: old - rate * change, state.weights, directions)
    squares = state.squares.at[tokens].add(jnp.square(by_word).sum(axis=2))
    moves = -_WORD_RATE * by_word * jax.lax.rsqrt(squares[tokens])[:, :, None]
    return State(state.embedding.at[tokens].add(moves), squares, weights, moments), measured
