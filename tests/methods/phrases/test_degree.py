import numpy as np
import pytest

from gistmill.errors import ExamplesError
from gistmill.methods.phrases.boosting import boost
from gistmill.methods.phrases.degree import GROUPS, TopicDegree, default_degree
from gistmill.methods.phrases.ranking import rank_phrases, shortlist
from gistmill.methods.phrases.signals import measure
from gistmill.methods.phrases.training import fit_degree
from gistmill.records import from_parquet, to_parquet


def context(result):
    return result.chains, result.topics, result.mixtures, result.model


def measured(result, settings):
    return measure(shortlist(result.corpus, result.model, settings), *context(result), settings)


@pytest.fixture(scope="module")
def result(run, articles):
    return run(articles)


@pytest.fixture(scope="module")
def signals(result):
    return measured(result, result.settings)


def test_shipped_degree_was_fitted_on_the_present_signals(signals):
    assert default_degree().signals == list(signals)
    assert {name.partition(".")[0] for name in signals} == set(GROUPS)


@pytest.mark.parametrize("leading", [1, 2, 100])
def test_topic_signals_sum_over_the_leading_topics(run, articles, leading):
    result = run([*articles, "The oven. The galaxy. The garlic. The goal."], leading_topics=leading)
    topics, weights = result.topics, result.mixtures.weights[-1]
    heaviest = np.argsort(-weights)[:leading]
    counts = topics.counts[:, topics.terms.index("goal")]
    in_document = (weights * counts / (topics.counts.sum(axis=1) + 1))[heaviest].sum()
    overall = (counts.sum() + 1) / (topics.counts.sum() + 1)
    lift = measured(result, result.settings)["topic.lift_first"][-1]
    assert lift == pytest.approx(in_document / overall, rel=1e-4)


def test_kernel_matches_walking_the_trees(signals):
    degree = default_degree()
    values = np.tile(np.stack(list(signals.values())), 3)  # more than one block
    answers = values[degree.signal] > degree.threshold[:, :, None]
    leaves = np.einsum("tdc,d->tc", answers, 2 ** np.arange(answers.shape[1])[::-1])
    expected = np.take_along_axis(degree.value, leaves, axis=1).sum(axis=0)
    log_odds = degree.log_odds(dict(zip(signals, values, strict=True)))
    assert log_odds == pytest.approx(expected, abs=1e-3)


def test_groups_account_for_the_whole_difference_between_candidates(signals):
    degree = default_degree()
    assert np.ptp(degree.log_odds(signals) - degree.explain(signals).sum(axis=1)) < 1e-3


def test_boosting_recovers_known_probabilities_and_credits_the_right_group():
    random = np.random.default_rng(0)
    one, other, *noise = random.random((10, 20_000), np.float32)
    truth = np.where((one > 0.5) & (other < 0.25), 0.9, 0.1)
    signals = {"form.one": one, "form.other": other} | {f"topic.{n}": noise[n] for n in range(8)}
    gold = random.random(len(truth)) < truth
    degree = boost(signals, gold, np.ones(len(gold)), np.zeros(len(gold)), 200, 0.1)
    assert np.abs(degree.probability(signals) - truth).mean() < 0.1
    credit = dict(zip(GROUPS, np.abs(degree.explain(signals)).mean(axis=0), strict=True))
    assert credit["form"] > 5 * credit["topic"]


def test_thirty_documents_teach_a_users_taste(result):
    gold = [[phrase for phrase in own if " " not in phrase] for own in result.phrases]
    degree = fit_degree(result.corpus, gold[:30] + [[]] * 30, *context(result), result.settings)
    degree = from_parquet(to_parquet(degree), TopicDegree)

    def single_words_first(table):
        rows = [row for row in table.to_pylist() if row["document"] >= 30 and row["rank"] == 1]
        return np.mean([" " not in row["phrase"] for row in rows])

    assert single_words_first(result.table) < 0.5
    table = rank_phrases(result.corpus, *context(result), result.settings, degree)
    assert single_words_first(table) > 0.9


@pytest.mark.parametrize(
    ("gold", "message"), [([["zorbex"]] * 60, "None of the gold"), ([["goal"]], "1 lists .* 60")]
)
def test_gold_that_does_not_fit_the_documents_is_refused(result, gold, message):
    with pytest.raises(ExamplesError, match=message):
        fit_degree(result.corpus, gold, *context(result), result.settings)
