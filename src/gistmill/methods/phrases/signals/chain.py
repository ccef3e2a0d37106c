"""How firmly a phrase's words are tied into its document's lexical chains."""

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.phrases.candidates import Candidates, Summary
from gistmill.methods.phrases.chains import TIES, Chains
from gistmill.methods.phrases.signals import Signals


def signals(candidates: Candidates, chains: Chains) -> Signals:
    reading, chain = candidates.reading, chains.chain

    def summarise(of_members: Floats | Ints | Bools) -> Summary:
        return candidates.summarise(chains.of_words(reading, of_members))

    for name, ties in zip(TIES, chains.ties, strict=True):
        summary = summarise(ties)
        yield f"{name}_mean", summary.mean
        yield name, candidates.mentions.against_best(summary.total)

    earliness = np.bincount(chain, chains.count / np.sqrt(reading.position[chains.token] + 10))
    strengths: dict[str, Floats] = {"score": chains.score, "earliness": earliness.astype(float)}
    for name, of_chains in strengths.items():
        relative = reading.words.against_best(chains.of_words(reading, of_chains[chain]))
        yield name, candidates.summarise(relative).mean
    yield "members", summarise(np.bincount(chain)[chain]).mean
    yield "share_of_chain", summarise(chains.count / np.bincount(chain, chains.count)[chain]).mean
    yield "strong", summarise(chains.strong[chain]).mean
    yield "centre", summarise(chains.centre).most
