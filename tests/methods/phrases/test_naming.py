from dataclasses import replace

from gistmill.methods.phrases.naming import topic_names, topic_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.training import fit_degree


def phrases_of(result, **options):
    return topic_phrases(
        result.corpus, result.topics, result.mixtures, result.model, result.settings, **options
    )


def test_each_topic_gets_the_phrases_of_one_subject_and_a_short_name(run, articles, subjects):
    result = run(articles)
    phrases = phrases_of(result, count=6)
    homes = [[set(own) <= set(subject) for subject in subjects].index(True) for own in phrases]
    assert sorted(homes) == [0, 1, 2]
    assert [len(set(own)) for own in phrases] == [6, 6, 6]
    for name, own in zip(topic_names(result.topics, phrases), phrases, strict=True):
        assert name.startswith(own[0])
        assert " " in own[0]
        assert len(name) <= 48


def test_topic_phrases_ignore_the_order_of_documents(run, articles):
    assert phrases_of(run(articles)) == phrases_of(run(articles[::-1]))


def test_banned_phrase_names_no_topic(run, articles):
    phrases = phrases_of(run(articles, banned=["black holes"]))
    assert "black hole" not in {phrase for own in phrases for phrase in own}


def test_names_fall_back_on_words_and_stay_distinct(run, articles):
    topics = run(articles).topics
    assert topic_names(topics, [[], [], []])[0].startswith(topics.top_words()[0][0])
    assert len(set(topic_names(topics, [["one", "two", "three"]] * 3))) == 3


def test_no_topics_have_no_names(run):
    result = run([""])
    assert topic_names(result.topics, phrases_of(result)) == []


def test_topic_phrases_follow_a_ranking_fitted_to_gold_phrases(run, articles):
    result = run(articles)
    gold = [[phrase for phrase in own if " " not in phrase] for own in result.phrases]
    context = result.chains, result.topics, result.mixtures, result.model, result.settings
    degree = fit_degree(result.corpus, gold, *context)
    assert all(" " in own[0] for own in phrases_of(result))
    assert not any(" " in own[0] for own in phrases_of(result, degree=degree))


def test_a_phrase_can_name_only_one_of_its_documents_leading_topics(run, articles, subjects):
    result = run(articles)
    weights = result.mixtures.weights.copy()
    minor = weights[2].argmax()
    weights[2::3, (minor + 1) % 3] = 2  # so the third subject comes second in its documents
    result.mixtures = replace(result.mixtures, weights=weights / weights.sum(axis=1, keepdims=True))
    assert set(phrases_of(result)[minor]) & set(subjects[2])
    result.settings = PhraseSettings(leading_topics=1)
    assert phrases_of(result)[minor] == []
