"""Fits the phrase models, links words into chains, and ranks each document's phrases."""

from gistmill.methods.phrases.chains import Chains, build_chains, strong_chains
from gistmill.methods.phrases.degree import TopicDegree
from gistmill.methods.phrases.model import PhraseModel, fit_phrase_model
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.training import fit_degree
from gistmill.methods.topics.inference import Mixtures, fold_in
from gistmill.methods.topics.model import TopicModel
from gistmill.runs.step import Workspace
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.storage.manifest import Generation
from gistmill.storage.objects import Ref, Value
from gistmill.tasks.analysis import Analysed
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings


class Ranker(Value):
    """What phrases are ranked by."""

    topics: Ref
    phrase_model: Ref
    settings: PhraseSettings
    degree: Ref | None = None

    @staticmethod
    def of(generation: Generation, settings: PhraseSettings, degree: Ref | None) -> Ranker:
        topics, model = generation.model, generation.phrase_model
        return Ranker(topics=topics, phrase_model=model, settings=settings, degree=degree)

    @staticmethod
    def saved(
        work: Workspace,
        topics: TopicModel,
        model: PhraseModel,
        settings: PhraseSettings,
        degree: TopicDegree | None,
    ) -> Ranker:
        refs = {"topics": work.save(topics), "phrase_model": work.save(model)}
        return Ranker(**refs, settings=settings, degree=work.save(degree) if degree else None)


def phrase_model(work: Workspace, sample: Ref, vocabulary: Ref, text: TextSettings) -> Ref:
    corpus, terms = work.record(sample, Corpus), work.record(vocabulary, Vocabulary)
    return work.save(fit_phrase_model(corpus, terms, text))


def topic_degree(work: Workspace, documents: Ref, picks: Ref, ranker: Ranker) -> Ref:
    """Fit the ranking to the user's gold phrases."""
    corpus, topics = work.record(documents, Corpus), work.record(ranker.topics, TopicModel)
    mixtures = fold_in(topics, corpus)
    chains = build_chains(corpus, topics, mixtures, ranker.settings)
    gold, model = (
        work.table(picks)["phrases"].to_pylist(),
        work.record(ranker.phrase_model, PhraseModel),
    )
    return work.save(fit_degree(corpus, gold, chains, topics, mixtures, model, ranker.settings))


def phrases(work: Workspace, analysed: Analysed, mixtures: Ref, chains: Ref, ranker: Ranker) -> Ref:
    ranked = rank_phrases(
        analysed.load(work),
        work.record(chains, Chains),
        work.record(ranker.topics, TopicModel),
        work.record(mixtures, Mixtures),
        work.record(ranker.phrase_model, PhraseModel),
        ranker.settings,
        work.record(ranker.degree, TopicDegree) if ranker.degree else None,
    )
    return work.save(ranked)


class Chained(Value):
    chains: Ref
    strong: Ref | None  # a table of the strong ones


def chains(
    work: Workspace,
    analysed: Analysed,
    topics: Ref,
    mixtures: Ref,
    settings: PhraseSettings,
    listed: bool,
) -> Chained:
    corpus = analysed.load(work)
    model, weights = work.record(topics, TopicModel), work.record(mixtures, Mixtures)
    built = build_chains(corpus, model, weights, settings)
    strong = work.save(strong_chains(corpus, built)) if listed else None
    return Chained(chains=work.save(built), strong=strong)
