"""Lexical chains: groups of related words that run through a document."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.phrases.declension import headwords
from gistmill.methods.phrases.grammar import NOUNS
from gistmill.methods.phrases.mentions import ranks
from gistmill.methods.phrases.relatedness import SIGNIFICANT, cooccurrences, log_likelihood_ratio
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.view import CorpusView
from gistmill.methods.phrases.word_topics import leading_topics
from gistmill.methods.phrases.wordnet import lin_similarity, wordnet
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel
from gistmill.records import Record
from gistmill.text.corpus import Boundary, Corpus, Tag

FEWEST_PARAGRAPHS = 10  # with fewer, co-occurrence is counted by sentence
PAPER_WORDS = 1000  # the paper chains all words; a bound keeps the time linear
SHOWN_WORDS = 12
TIES = ("relatedness", "similarity", "company", "heading", "topic")
RELATEDNESS, SIMILARITY, COMPANY, HEADING, TOPIC = range(len(TIES))


@dataclass(frozen=True)
class Chains(Record, name="Chains"):
    """The chained words of a batch, called members, and their chains. Both go by document."""

    token: Ints  # (members,) int64 where the word first appears
    count: Ints  # (members,) int64 occurrences
    chain: Ints  # (members,) int64
    ties: Floats  # (TIES, members) float32: see `_link`
    topical: Bools  # (members,) whether it is one of the document's topic words
    centre: Bools  # (members,) whether it is the centre word of a strong chain
    document: Ints  # (chains,) int64
    score: Floats  # (chains,) float32 length × homogeneity
    strong: Bools  # (chains,)

    def of_words(self, view: CorpusView, values: Floats | Ints | Bools) -> Floats:
        """Return the members' values for each entry of `view.words`, with 0 for other words."""
        result = np.zeros(len(view.words), np.float32)
        result[view.word[self.token]] = values
        return result


def build_chains(
    corpus: Corpus, topics: TopicModel, mixtures: Mixtures, settings: PhraseSettings
) -> Chains:
    """Chain each document's most frequent nouns and verbs, and find the strong chains."""
    view = CorpusView(corpus)
    words = _members(view, PAPER_WORDS if settings.preset == "paper" else settings.chain_words)
    token = view.word_tokens[words]
    count, document = view.words.count[words], view.document[token]
    starts = np.searchsorted(document, np.arange(len(corpus) + 1))
    member = np.full(len(view.words) + 1, -1, np.int32)
    member[words] = np.arange(len(words)) - starts[document]
    topical = _topic_words(corpus, token, document, topics, mixtures, settings)

    table, bounds = wordnet(), _units(view)
    founder, ties = _link(
        member[view.word],
        bounds,
        np.searchsorted(bounds, corpus.document_starts),
        starts,
        count / np.bincount(document, count)[document],
        topical,
        view.in_heading[token],
        table.rows(corpus.lexicon.lemmas)[corpus.form[token]],
        (table.starts, table.ancestor, table.sense_information, table.information),
        settings.cooccurrence_weight,
        settings.link_threshold,
    )
    founders, chain = np.unique(founder, return_inverse=True)
    # Length × Homogeneity = Length × (1 − members / Length)
    score = np.bincount(chain, count - 1).astype(np.float32)
    kept = np.bincount(chain, ties[TOPIC] >= settings.topic_threshold) > 0
    kept |= (np.bincount(document, topical) == 0)[document[founders]]
    strong = _strong(document[founders], score, kept, settings.strong_deviations)

    by_chain = np.lexsort((-count, chain))
    centre = np.zeros(len(words), bool)
    centre[by_chain[np.searchsorted(chain[by_chain], np.flatnonzero(strong))]] = True
    tokens = np.bincount(view.words.document, view.words.count)
    centre &= count >= tokens[document] / np.diff(view.words.starts)[document]  # δ
    return Chains(token, count, chain, ties, topical, centre, document[founders], score, strong)


def strong_chains(corpus: Corpus, chains: Chains) -> pa.Table:
    """Return `document`, `score`, `centre` and the commonest `words` of each strong chain."""
    members = np.flatnonzero(chains.strong[chains.chain])
    members = members[np.lexsort((-chains.count[members], chains.chain[members]))]
    members = members[ranks(chains.chain[members], chains.count[members]) < SHOWN_WORDS]
    strong, firsts = np.unique(chains.chain[members], return_index=True)
    words = headwords(CorpusView(corpus), chains.token[members])
    centres = [words[first] if chains.centre[members[first]] else None for first in firsts.tolist()]
    lists = [words[first:stop] for first, stop in pairwise([*firsts.tolist(), len(words)])]
    columns = {
        "document": pa.array(chains.document[strong], pa.int32()),
        "score": pa.array(chains.score[strong], pa.float32()),
        "centre": pa.array(centres, pa.string()),
        "words": pa.array(lists, pa.list_(pa.string())),
    }
    return pa.table(columns).sort_by([("document", "ascending"), ("score", "descending")])


def _members(view: CorpusView, most: int) -> Ints:
    """Return the entries of `view.words` that are a document's most frequent nouns and verbs."""
    words, corpus = view.words, view.corpus
    chained = view.tagged(*NOUNS, Tag.VERB) & (corpus.end - corpus.start > 1)
    entries = np.flatnonzero(2 * words.total(chained[words.first]) >= words.count)
    return entries[ranks(words.document[entries], words.count[entries]) < most]


def _topic_words(
    corpus: Corpus,
    token: Ints,
    document: Ints,
    topics: TopicModel,
    mixtures: Mixtures,
    settings: PhraseSettings,
) -> Bools:
    """Return whether each token is a leading word of one of its document's leading topics."""
    leads = np.zeros((len(topics), len(topics.terms) + 1), bool)
    for topic, terms in enumerate(topics.top_terms(settings.topic_words)):
        leads[topic, terms] = True
    term = topics.lookup(corpus.lexicon.terms).clip(-1)[corpus.lexicon.term[corpus.form[token]]]
    leading = leading_topics(mixtures, settings.leading_topics)
    return np.asarray(leads[leading[document], term[:, None]].any(axis=1))


def _units(view: CorpusView) -> Ints:
    """Return the token offsets of paragraphs, or of sentences in a document with few of those."""
    boundary = view.corpus.boundary
    opens = boundary == Boundary.PARAGRAPH.value
    paragraphs = np.bincount(view.document[opens], minlength=len(view.corpus))
    is_short = np.repeat(paragraphs < FEWEST_PARAGRAPHS, view.lengths)
    opens |= is_short & (boundary == Boundary.SENTENCE.value)
    return np.append(np.flatnonzero(opens), len(boundary))


def _strong(document: Ints, score: Floats, kept: Bools, deviations: float) -> Bools:
    """Return the kept chains with score > mean + deviations × sd, and each document's best."""
    number = np.maximum(np.bincount(document, kept), 1)
    excess = score - (np.bincount(document, score * kept) / number)[document]
    spread = np.sqrt(np.bincount(document, excess**2 * kept) / number)[document]
    is_best = ranks(document, np.where(kept, score, -1)) == 0
    strong: Bools = kept & (is_best | (excess > deviations * spread))
    return strong


@kernel
def _link(
    member: Ints,
    bounds: Ints,
    unit_starts: Ints,
    starts: Ints,
    share: Floats,
    topical: Bools,
    heading: Bools,
    rows: Ints,
    taxonomy: tuple[Ints, Ints, Floats, Floats],
    weight: float,
    threshold: float,
) -> tuple[Ints, Floats]:
    """Let each member join the chain of the most related earlier one, or found a chain.

    Rel = (1 − λ)·Sim + λ·G² / (G² + 10.83). Return each member's chain's founder, and its ties:
    its Rel, Sim² and shared units with the other members, in the mean over their occurrences, and
    its highest Rel to another word of the heading and to a topic word.
    """
    founder, ties = np.arange(len(share)), np.zeros((len(TIES), len(share)), np.float32)
    latest = np.full(len(taxonomy[3]), -1, np.int32)
    for document in range(len(starts) - 1):
        first, size = starts[document], starts[document + 1] - starts[document]
        units = bounds[unit_starts[document] : unit_starts[document + 1] + 1]
        together = cooccurrences(member, units, size)
        similarities = lin_similarity(rows[first : first + size], *taxonomy, latest)
        for row in range(size):
            word, best = first + row, threshold
            ties[TOPIC, word] = topical[word]
            for column in range(row):
                both, similarity = together[row, column], similarities[row, column]
                ratio = log_likelihood_ratio(
                    both, together[row, row], together[column, column], len(units) - 1
                )
                related = (1 - weight) * similarity + weight * ratio / (ratio + SIGNIFICANT)
                if related > best:
                    best, founder[word] = related, founder[first + column]
                for one, other in ((word, first + column), (first + column, word)):
                    ties[RELATEDNESS, one] += related * share[other]
                    ties[SIMILARITY, one] += similarity * similarity * share[other]
                    ties[COMPANY, one] += both * share[other]
                    ties[HEADING, one] = max(ties[HEADING, one], related * heading[other])
                    ties[TOPIC, one] = max(ties[TOPIC, one], related * topical[other])
    return founder, ties
