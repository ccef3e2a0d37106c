"""Links each document's words into lexical chains."""

from gistmill.phrases.chains import build_chains, strong_chains
from gistmill.phrases.settings import PhraseSettings
from gistmill.storage.objects import Model, Ref
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace
from gistmill.topics.inference import Mixtures
from gistmill.topics.model import TopicModel


class Chained(Model):
    chains: Ref
    strong: Ref  # a table of the strong ones


def chains(
    work: Workspace, analysed: Analysed, topics: Ref, mixtures: Ref, settings: PhraseSettings
) -> Chained:
    corpus = analysed.load(work)
    model, weights = work.record(topics, TopicModel), work.record(mixtures, Mixtures)
    built = build_chains(corpus, model, weights, settings)
    return Chained(chains=work.save(built), strong=work.save(strong_chains(corpus, built)))
