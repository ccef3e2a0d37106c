from gistmill.methods.phrases.naming import topic_names, topic_phrases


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
