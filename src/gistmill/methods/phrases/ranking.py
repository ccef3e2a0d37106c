"""Each document's topic phrases, from the best down."""

import numpy as np
import pyarrow as pa

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.candidates import Candidates, find_candidates
from gistmill.methods.phrases.chains import Chains
from gistmill.methods.phrases.degree import GROUPS, TopicDegree, default_degree
from gistmill.methods.phrases.display import typical_mentions, written
from gistmill.methods.phrases.fragments import fragments
from gistmill.methods.phrases.model import PhraseModel, phrase_keys
from gistmill.methods.phrases.name_parts import broken_names
from gistmill.methods.phrases.paper import paper_degree, paper_selection
from gistmill.methods.phrases.selection import choose
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.phrases.signals import measure
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.methods.topics.inference import Mixtures
from gistmill.methods.topics.model import TopicModel
from gistmill.text.corpus import Corpus, Tag

EARLY = 200  # after this many candidates of a document, one mention is too few
EARLY_CLAUSE = 40  # the same for a Chinese candidate that may be a piece of a clause

SCHEMA = pa.schema(
    {
        "document": pa.int32(),
        "rank": pa.int32(),
        "phrase": pa.string(),
        "score": pa.float32(),
        "field": pa.string(),
        "start": pa.int32(),
        "end": pa.int32(),
        "count": pa.int32(),
        "signals": pa.struct(dict.fromkeys(GROUPS, pa.float32())),
    }
)


def rank_phrases(
    corpus: Corpus,
    chains: Chains,
    topics: TopicModel,
    mixtures: Mixtures,
    model: PhraseModel,
    settings: PhraseSettings,
    degree: TopicDegree | None = None,
) -> pa.Table:
    """Return a table of `SCHEMA`, by document and rank. `degree` replaces the shipped one.

    `start` and `end` are character offsets into the `field`, which is `title` or `text`.
    `signals` says what each group of signals added to the score.
    """
    candidates = shortlist(corpus, model, settings)
    if settings.preset == "paper":
        candidates = candidates.keep(paper_selection(candidates, chains, model, settings))
        credit = paper_degree(candidates)
        scores = credit.sum(axis=1)
        chosen: Ints = np.lexsort((-scores, candidates.mentions.document))
        scores, credit = scores[chosen], credit[chosen]
    else:
        degree = degree or default_degree()
        signals = measure(candidates, chains, topics, mixtures, model, settings)
        chosen, scores = choose(candidates, degree.probability(signals), settings.count)
        credit = degree.explain({name: values[chosen] for name, values in signals.items()})

    document = candidates.mentions.document[chosen]
    shown = np.flatnonzero((_places(document) <= settings.count) & (scores >= settings.min_degree))
    columns = _locate(candidates, chosen[shown], model) | {
        "document": document[shown],
        "score": scores[shown].astype(np.float32),
        "signals": pa.StructArray.from_arrays(list(credit[shown].T), GROUPS),
    }
    # Two Russian candidates can prove to have one nominative: "гранат" and "гранаты".
    phrase = pa.array(columns["phrase"]).dictionary_encode().indices.to_numpy()
    firsts = np.sort(np.unique(document[shown] << 32 | phrase, return_index=True)[1])
    table = pa.table(columns).take(firsts).append_column("rank", [_places(document[shown][firsts])])
    return table.select(SCHEMA.names).cast(SCHEMA)


def shortlist(corpus: Corpus, model: PhraseModel, settings: PhraseSettings) -> Candidates:
    """Return the candidates worth scoring: whole, not banned, and early or mentioned again."""
    candidates = find_candidates(CorpusView(corpus), model.boilerplate)
    mentions = candidates.mentions
    place = np.arange(len(mentions)) - mentions.starts[mentions.document]
    limit = np.where(_may_be_clause(candidates), EARLY_CLAUSE, max(EARLY, 4 * settings.count))
    wanted = (mentions.count > 1) | (place < limit)
    wanted &= ~broken_names(candidates.view, mentions)
    if settings.banned:
        keys = candidates.view.keys(mentions.first, mentions.stop)
        wanted &= mentions.total(np.isin(keys, phrase_keys(list(settings.banned), model))) == 0
    candidates = candidates.keep(wanted)
    return candidates.keep(~fragments(candidates, model))


def _places(document: Ints) -> Ints:
    """Return each row's place in its document, from 1."""
    places: Ints = np.arange(1, len(document) + 1) - np.searchsorted(document, document)
    return places


def _may_be_clause(candidates: Candidates) -> Bools:
    """Return which candidates are Chinese and hold a verb, or end in an adjective."""
    view, last = candidates.view, candidates.stop - 1
    verbs = candidates.summarise(view.tagged(Tag.VERB)[view.word_tokens]).most > 0
    return view.shaped(Shape.CHINESE)[last] & (verbs | view.tagged(Tag.ADJECTIVE)[last])


def _locate(candidates: Candidates, chosen: Ints, model: PhraseModel) -> dict[str, object]:
    """Return the columns that say what the chosen candidates are, and where."""
    view, is_chosen = candidates.view, np.bincount(chosen, minlength=len(candidates)) > 0
    rows = is_chosen.cumsum()[chosen] - 1
    kept = candidates.keep(is_chosen)
    first, stop = typical_mentions(kept)
    phrases = written(view, kept.mentions, first, stop, model)
    first, stop = first[rows], stop[rows]
    return {
        "phrase": pa.array(phrases, pa.string()).take(rows),
        "field": pa.array(["text", "title"]).take(view.in_title(first).astype(np.int8)),
        "start": view.corpus.start[first],
        "end": view.corpus.end[stop - 1],
        "count": candidates.mentions.count[chosen],
    }
