"""Topics and phrases. They are one recipe: topics rank the phrases, and phrases name the topics."""

from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.storage.objects import Ref
from gistmill.tasks.analysis import Analysed
from gistmill.tasks.phrases import Ranker, chains, phrase_model, phrases, topic_degree
from gistmill.tasks.picking import Picks, pick_gold
from gistmill.tasks.publish import Scored
from gistmill.tasks.topics import describe_topics, fold_in, lda

FIT_STEPS = lda, phrase_model
RANKING_STEPS = pick_gold, topic_degree, describe_topics
APPLY_STEPS = fold_in, chains, phrases


def fit(run: Runner, corpora: Corpora, topics: Ref | None = None) -> Ranker:
    """Fit the phrase model, and the topic model unless there are `topics` to keep."""
    settings, terms, sample = corpora.settings, corpora.count_terms(run), corpora.take_sample(run)
    fitted, counted = run.both(
        lambda: topics or run(lda, sample, terms, settings.topics.fitting, settings.run.seed),
        lambda: run(phrase_model, sample, terms, settings.text),
    )
    return Ranker(topics=fitted, phrase_model=counted, settings=settings.phrases)


def choose_gold(run: Runner, corpora: Corpora, gold: dict[str, list[str]]) -> Picks | None:
    return run(pick_gold, corpora.members(), gold) if gold else None


def fit_ranking(run: Runner, corpora: Corpora, ranker: Ranker, gold: Picks | None) -> Ranker:
    """Return the ranker, fitted to the user's gold phrases if there are any."""
    degree = gold and run(topic_degree, corpora.gather_picks(run, "gold", gold), gold.table, ranker)
    return ranker.model_copy(update={"degree": degree})


def describe(run: Runner, corpora: Corpora, ranker: Ranker) -> Ref:
    """Return a table of each topic's name, words and phrases."""
    return run(describe_topics, corpora.take_sample(run), ranker)


def mix(run: Runner, analysed: Analysed, topics: Ref) -> Ref:
    """Return each document's weights of the topics."""
    return run(fold_in, analysed, topics)


def apply(run: Runner, analysed: Analysed, ranker: Ranker, lists_chains: bool = False) -> Scored:
    mixtures = mix(run, analysed, ranker.topics)
    chained = run(chains, analysed, ranker.topics, mixtures, ranker.settings, lists_chains)
    ranked = run(phrases, analysed, mixtures, chained.chains, ranker)
    return Scored(mixtures=mixtures, chains=chained.strong, phrases=ranked)
