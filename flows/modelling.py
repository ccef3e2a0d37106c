"""From partitions to the topic and phrase models."""

from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.settings import Settings
from gistmill.storage.manifest import (
    Changes,
    Generation,
    Manifest,
    Models,
    NumberedTopics,
    Partition,
    Ranking,
)
from gistmill.storage.objects import Ref, digest
from gistmill.storage.plan import Plan
from gistmill.tasks.analysis import Texts, df_table, vocabulary
from gistmill.tasks.phrases import Ranker, phrase_model, topic_degree
from gistmill.tasks.picking import part_name, pick_gold
from gistmill.tasks.sample import collocations, new_words
from gistmill.tasks.topics import describe_topics, lda, still_fits, topic_ids

_MERGED_AT_ONCE = 32
_EARLIER_TOPICS = 3
_GENERATION_STEPS = (
    *("preprocess", "stem", "df-table", "vocabulary", "draw-sample", "excerpt", "gather"),
    *("new-words", "collocations", "lda", "topic-ids", "phrase-model"),
)
_RANKING_STEPS = ("pick-gold", "topic-degree", "describe-topics")


def current_generation(
    run: Runner, plan: Plan, corpora: Corpora, base: Manifest | None, changes: Changes
) -> tuple[Generation, str | None]:
    """Keep the topic and phrase models, or fit them. Also return why topics were fitted again."""
    settings, last = plan.settings, base.models.generation if base else None
    refit = _why_refit(plan, base, changes) if base else None
    if base and last and not refit:
        last = last.model_copy(update={"drift": last.drift + changes.drift})
        if base.code == plan.code:
            return last, None

    characters = settings.run.sample_characters
    if chinese := [own for own in corpora.documents.partitions if own.chinese]:
        texts = [Texts(documents=own.documents, digest=own.text_digest) for own in chinese]
        corpora = corpora.with_settings(run(new_words, texts, corpora.settings))
    if settings.text.collocations:
        plain = corpora.sample(run.part("plain"), characters)
        corpora = corpora.with_settings(run(collocations, plain, corpora.settings))

    def count(partition: Partition) -> Ref:
        return run.part(part_name(partition.number))(df_table, corpora.analysed(run, partition))

    tables = run.each("Analysing text", count, corpora.documents.partitions)
    sample, terms = run.both(lambda: corpora.sample(run, characters), lambda: _merged(run, tables))

    def fit_phrases() -> Ref:
        return run(phrase_model, sample, terms, corpora.settings)

    if last and not refit:
        # After an upgrade people keep their topics, unless words are now read differently.
        if run(still_fits, last.model, terms, corpora.settings):
            renewed = {"phrase_model": fit_phrases(), "text": corpora.settings}
            return last.model_copy(update=renewed), None
        refit = "gistmill or a library was upgraded"
    model, phrases = run.both(
        lambda: run(lda, sample, terms, settings.topics.fitting, settings.run.seed), fit_phrases
    )
    previous, earlier = _history(plan, base) if base else (None, {})
    numbering = run(topic_ids, model, previous, last.next_id if last else 0)
    return Generation(
        **dict(numbering),
        model=model,
        phrase_model=phrases,
        text=corpora.settings,
        documents=sum(partition.texts for partition in corpora.documents.partitions),
        earlier=earlier,
    ), refit


def fit_ranking(
    run: Runner, plan: Plan, corpora: Corpora, generation: Generation, previous: Models | None
) -> Ranking:
    gold = run(pick_gold, corpora.members(), plan.gold_phrases) if plan.gold_phrases else None
    ranker = Ranker.of(generation, plan.settings.phrases, None)
    fingerprint = digest(plan.code, ranker, gold and gold.digest)
    last = previous.ranking if previous else None
    if (
        last
        and last.fingerprint == fingerprint
        and not (plan.finds_damaged(last) or plan.redoes(_RANKING_STEPS))
    ):
        return last
    degree = gold and run(topic_degree, corpora.gathered(run, "gold", gold), gold.table, ranker)
    sample = corpora.sample(run, plan.settings.run.sample_characters)
    descriptions = run(describe_topics, sample, ranker.model_copy(update={"degree": degree}))
    return Ranking(fingerprint=fingerprint, degree=degree, descriptions=descriptions)


def _why_refit(plan: Plan, base: Manifest, changes: Changes) -> str | None:
    last = base.models.generation
    drift = last.drift + changes.drift
    reasons = {
        "what has left was to be erased": plan.erase,
        "it was asked for": plan.refit or plan.redoes(_GENERATION_STEPS),
        "their settings changed": _fitting(base.settings) != _fitting(plan.settings),
        "a model was damaged": plan.finds_damaged(last),
        f"{drift:,} documents have changed": drift > plan.settings.run.refit_share * last.documents,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _history(plan: Plan, base: Manifest) -> tuple[NumberedTopics, dict[str, NumberedTopics]]:
    """Return the topics whose ids to keep, and the others to remember.

    Those are the last ones under the same settings, so a trial of other settings costs no id.
    """
    last = base.models.generation
    latest = NumberedTopics(model=last.model, ids=last.ids)
    known = last.earlier | {_fitting(base.settings): latest}
    previous = known.pop(_fitting(plan.settings), latest)
    kept = [] if plan.erase else [own for own in known.items() if not plan.finds_damaged(own[1])]
    return previous, dict(kept[-_EARLIER_TOPICS:])


def _fitting(settings: Settings) -> str:
    """Return a digest of the settings whose change calls for a refit."""
    sampling = settings.run.seed, settings.run.sample_characters
    return digest(settings.text, settings.topics.fitting, sampling)


def _merged(run: Runner, tables: list[Ref]) -> Ref:
    """Merge DF tables as a tree, so that no task holds them all."""
    if len(tables) <= _MERGED_AT_ONCE:
        return run(vocabulary, tables)

    def merge(start: int) -> Ref:
        group = tables[start : start + _MERGED_AT_ONCE]
        return run.part(f"{start}-of-{len(tables)}")(vocabulary, group)

    return _merged(run, run.each(None, merge, range(0, len(tables), _MERGED_AT_ONCE)))
