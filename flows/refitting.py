"""Keeps each of the last snapshot's models while it is up to date, and otherwise fits it."""

from collections.abc import Iterable
from functools import partial

from gistmill.methods.classify.catalogue import METHODS
from gistmill.models import corpora as reading
from gistmill.models import labels, topics
from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.settings import Settings
from gistmill.storage.manifest import (
    Changes,
    Generation,
    LabelModels,
    Manifest,
    Models,
    NumberedTopics,
    Ranking,
)
from gistmill.storage.objects import digest
from gistmill.storage.plan import Plan, Step
from gistmill.tasks.labels import metrics, scarce_languages
from gistmill.tasks.phrases import Ranker
from gistmill.tasks.picking import Picks
from gistmill.tasks.topics import still_fits, topic_ids
from gistmill.text.languages.names import language_name

_EARLIER_TOPICS = 3
_GENERATION_STEPS = *reading.STEPS, *topics.FIT_STEPS, topic_ids


def current_generation(
    run: Runner, plan: Plan, corpora: Corpora, base: Manifest | None, changes: Changes
) -> tuple[Generation, str | None]:
    """Return the topic and phrase models, and why the topics were fitted again if they were."""
    last = base.models.generation if base else None
    refit = _why_refit(plan, base, changes) if base else None
    if base and last and not refit:
        last = last.model_copy(update={"drift": last.drift + changes.drift})
        if base.code == plan.code:
            return last, None

    corpora = corpora.learn_words(run)
    text = corpora.settings.text
    if last and not refit:
        # After an upgrade people keep their topics, unless words are now read differently.
        if run(still_fits, last.model, corpora.count_terms(run), text):
            renewed = topics.fit(run, corpora, last.model).phrase_model
            return last.model_copy(update={"phrase_model": renewed, "text": text}), None
        refit = "gistmill or a library was upgraded"
    fitted = topics.fit(run, corpora)
    previous, earlier = _history(plan, base) if base else (None, {})
    return Generation(
        **dict(run(topic_ids, fitted.topics, previous, last.next_id if last else 0)),
        model=fitted.topics,
        phrase_model=fitted.phrase_model,
        text=text,
        documents=sum(partition.texts for partition in corpora.documents.partitions),
        earlier=earlier,
    ), refit


def current_ranking(
    run: Runner, plan: Plan, corpora: Corpora, generation: Generation, stored: Models | None
) -> Ranking:
    gold = topics.choose_gold(run, corpora, plan.gold_phrases)
    ranker = Ranker.of(generation, plan.settings.phrases, None)
    fingerprint = digest(plan.code, ranker, gold and gold.digest)
    if stored and _is_current(plan, stored.ranking, fingerprint, topics.RANKING_STEPS):
        return stored.ranking
    ranker = topics.fit_ranking(run, corpora, ranker, gold)
    descriptions = topics.describe(run, corpora, ranker)
    return Ranking(fingerprint=fingerprint, degree=ranker.degree, descriptions=descriptions)


def current_labels(
    run: Runner,
    plan: Plan,
    corpora: Corpora,
    examples: Picks | None,
    generation: Generation,
    stored: Models | None,
) -> LabelModels | None:
    """Return the classifiers, the filters and the `features` table."""
    if examples is None:
        return None
    settings = plan.settings
    learning = settings.classify, settings.filter, settings.features, plan.vectors_stamp
    fingerprint = digest(
        plan.code, examples.digest, generation.phrase_model, learning, settings.run.seed
    )
    last = stored.labels if stored else None
    if last and _is_current(plan, last, fingerprint, labels.FIT_STEPS):
        return last

    split = labels.split(run, corpora, examples)
    if not split.classifiable and not settings.filter.labels:
        return None  # the sample of the examples holds one label
    trainer = labels.Trainer(run, corpora, split, plan.vectors_stamp)
    methods = settings.classify.methods if split.classifiable else ()
    others = partial(run.both, trainer.select_features, trainer.train_filters)
    trained = run.both(
        partial(run.each, "Training classifiers", trainer.train_classifier, methods), others
    )
    classifiers, (selected, filters) = trained
    return LabelModels(
        fingerprint=fingerprint,
        classifiers=dict(zip(methods, classifiers, strict=True)),
        filters=filters,
        features=selected.table,
        space=trainer.fit_space()
        if any(METHODS[own].needs == "space" for own in methods)
        else None,
        **dict(run(metrics, classifiers, filters)),
    )


def with_scarce_languages(
    run: Runner, models: Models, languages: list[str]
) -> tuple[Models, list[str]]:
    """Return the models with what they know of these languages, and a note for each weak one."""
    if not (learned := models.labels) or not learned.classifier:
        return models, []
    known = learned.scarce
    if unknown := [code for code in languages if code not in known]:
        scarce = run(scarce_languages, learned.classifier, unknown)
        known = known | {code: code in scarce for code in unknown}
    notes = [
        f"{language_name(code)} has too few examples, so its labels are weak. Add some in it."
        for code in languages
        if known[code]
    ]
    learned = learned.model_copy(update={"scarce": known})
    return models.model_copy(update={"labels": learned}), notes


def _is_current(
    plan: Plan, last: Ranking | LabelModels, fingerprint: str, steps: Iterable[Step]
) -> bool:
    return last.fingerprint == fingerprint and not (plan.finds_damaged(last) or plan.redoes(steps))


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
