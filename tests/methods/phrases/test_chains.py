import random
from collections import Counter
from statistics import fmean, pstdev

import pytest

from gistmill.methods.phrases.chains import strong_chains
from gistmill.methods.phrases.relatedness import log_likelihood_ratio
from gistmill.methods.phrases.wordnet import wordnet
from gistmill.records import from_parquet, to_parquet

NOUNS = [
    "car", "automobile", "truck", "engine", "doctor", "physician", "nurse", "hospital",
    "river", "lake", "ocean", "sorrow", "piano", "violin", "onion", "garlic",
    "theorem", "zorbex", "quillon",
]  # fmt: skip


def chain_sets(result):
    lemmas, chains = result.corpus.lexicon.lemmas, result.chains
    words = [lemmas[form] for form in result.corpus.form[chains.token]]
    return [
        {word for word, own in zip(words, chains.chain, strict=True) if own == chain}
        for chain in range(len(chains.score))
    ]


def obvious_chains(paragraphs, threshold):
    words = list(dict.fromkeys(word for paragraph in paragraphs for word in paragraph))

    def related(one, other):
        a, b = ({i for i, p in enumerate(paragraphs) if word in p} for word in (one, other))
        ratio = log_likelihood_ratio(len(a & b), len(a), len(b), len(paragraphs))
        return 0.4 * float(wordnet().similarity([one, other])[0, 1]) + 0.6 * ratio / (ratio + 10.83)

    chains = []
    for index, word in enumerate(words):
        nearest = max(words[:index], key=lambda other: related(word, other), default=None)
        if nearest and related(word, nearest) > threshold:
            next(chain for chain in chains if nearest in chain).add(word)
        else:
            chains.append({word})
    return chains


@pytest.mark.parametrize("seed", range(4))
def test_chains_scores_and_strong_chains_match_an_obvious_version(run, seed):
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(NOUNS) + 1)]
    paragraphs = [draw.choices(NOUNS, weights, k=4) for _ in range(25)]
    text = "\n\n".join("The " + " and the ".join(paragraph) + "." for paragraph in paragraphs)
    result = run([text], link_threshold=0.36, topic_threshold=0)

    expected = obvious_chains(paragraphs, 0.36)
    count = Counter(word for paragraph in paragraphs for word in paragraph)
    lengths = [sum(count[word] for word in chain) for chain in expected]
    scores = [n * (1 - len(chain) / n) for n, chain in zip(lengths, expected, strict=True)]
    bar = fmean(scores) + 2 * pstdev(scores)
    assert chain_sets(result) == expected
    assert result.chains.score.tolist() == pytest.approx(scores)
    assert result.chains.strong.tolist() == [s > bar or s == max(scores) for s in scores]


def test_cooccurrence_links_acronyms_that_wordnet_lacks(run):
    paragraphs = ["The GSM and the BTS.", "The onion.", "The piano.", "The sorrow."] * 10
    assert {"gsm", "bts"} in chain_sets(run(["\n\n".join(paragraphs)]))


def test_best_chain_is_strong_when_none_stands_out_and_its_commonest_word_is_the_centre(run):
    result = run(["An automobile is a car. The car is by the car. The sorrow is in the onion."])
    assert strong_chains(result.corpus, result.chains).to_pylist() == [
        {"document": 0, "score": 2.0, "centre": "car", "words": ["car", "automobile"]}
    ]


def test_a_word_rarer_than_the_average_word_is_no_centre(run):
    result = run(["The car is red. The automobile is red. The car is red. It is red, red, red."])
    (chain,) = strong_chains(result.corpus, result.chains).to_pylist()
    assert chain["centre"] is None


def test_a_chain_unrelated_to_the_topic_words_is_not_strong(run, articles):
    texts = [*articles, "The zorbex is here. " * 9 + "The galaxy is there. The galaxy is old."]
    for threshold, centre in [(0, "zorbex"), (0.9, "galaxy")]:
        result = run(texts, topic_threshold=threshold)
        assert strong_chains(result.corpus, result.chains).to_pylist()[-1]["words"][0] == centre


def test_only_the_most_frequent_words_of_a_long_document_are_chained(run):
    text = " ".join(f"The item{n} is by the engine." for n in range(20_000))
    result = run([text], chain_words=10)
    assert len(result.chains.token) == 10
    assert result.chains.count.max() == 20_000


def test_chains_survive_storage(run, articles):
    result = run(articles[:5])
    stored = from_parquet(to_parquet(result.chains), type(result.chains))
    assert strong_chains(result.corpus, stored) == strong_chains(result.corpus, result.chains)
