"""The pipeline: what runs after what."""

from gistmill.flows.collecting import collect
from gistmill.flows.refitting import (
    current_generation,
    current_labels,
    current_ranking,
    with_scarce_languages,
)
from gistmill.flows.scoring import score_partitions
from gistmill.models import labels
from gistmill.models.corpora import Corpora
from gistmill.models.scoring import Fitted
from gistmill.runs.runner import Runner, part_name
from gistmill.storage.manifest import Collection, Contents, Manifest, Models, Tally
from gistmill.storage.objects import Ref
from gistmill.storage.plan import Plan, step_name
from gistmill.storage.schemas import BY_DOCUMENT
from gistmill.tasks.analysis import stem
from gistmill.tasks.topics import publish_topics


def build_snapshot(run: Runner, plan: Plan, base: Manifest | None) -> Contents:
    """Compute everything that the plan calls for. Nothing is visible to readers yet."""
    # ingest ─ ledger ─ pack
    documents = collect(run, plan, base.documents if base else Collection(), examples=False)
    examples = collect(run, plan, base.examples if base else Collection(), examples=True)
    corpora = Corpora(documents.collection, examples.collection, plan.settings)
    chosen = labels.choose(run, corpora, needs_labels=plan.needs_labels)

    # preprocess ─ stem ─ DF tables ─ LDA, phrase model
    generation, refit = current_generation(run, plan, corpora, base, documents.changes)
    corpora = corpora.read_as(generation.text)

    # topic degree ─ topic names; beside them vectors ─ features ─ classifiers, filters
    last = base.models if base and not refit else None  # a refit is of every model
    ranking, learned = run.both(
        lambda: current_ranking(run, plan, corpora, generation, last),
        lambda: current_labels(run, plan, corpora, chosen.examples, generation, last),
    )
    models = Models(generation=generation, ranking=ranking, labels=learned)

    # for each partition: index; predict, match; fold-in ─ chains ─ phrases; publish
    fitted = Fitted.of(models, plan.settings, chosen.spellings)
    collection = score_partitions(run, plan, documents.collection, fitted)
    tally = Tally.total(partition.tally for partition in collection.partitions)
    names = plan.settings.topics.names
    topics = run(publish_topics, ranking.descriptions, generation.ids, tally.topics, names)
    models, warnings = with_scarce_languages(run, models, sorted(tally.languages))
    return Contents(
        tables=_tables(collection, models, topics),
        documents=_with_stems(run, collection, examples=False),
        examples=_with_stems(run, examples.collection, examples=True),
        models=models,
        refit=refit,
        changes=documents.changes,
        tally=tally,
        notes=documents.notes + chosen.notes + warnings,
        cache=chosen.examples.table if chosen.examples else None,
    )


def _with_stems(run: Runner, collection: Collection, examples: bool) -> Collection:
    """Return a collection whose partitions keep the stems that this run has used."""
    partitions = []
    for own in collection.partitions:
        stems = run.by_task.get(f"{step_name(stem)}-{part_name(own.number, examples)}", own.cache)
        partitions.append(own.model_copy(update={"cache": stems}))
    return collection.model_copy(update={"partitions": partitions})


def _tables(collection: Collection, models: Models, topics: Ref) -> dict[str, list[Ref]]:
    published, learned = [partition.tables for partition in collection.partitions], models.labels
    return {
        **{name: [own[name] for own in published] for name in BY_DOCUMENT},
        "topics": [topics],
        "features": [learned.features] if learned else [],
        "metrics": [learned.metrics] if learned else [],
    }
