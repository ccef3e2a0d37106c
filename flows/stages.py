"""The pipeline: what runs after what."""

from gistmill.flows.collecting import collect
from gistmill.flows.labelling import fit_labels, with_scarce_languages
from gistmill.flows.modelling import current_generation, fit_ranking
from gistmill.flows.scoring import score_partitions
from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.storage.manifest import Collection, Contents, Manifest, Models, Tally
from gistmill.storage.objects import Ref
from gistmill.storage.plan import Plan
from gistmill.storage.schemas import BY_DOCUMENT
from gistmill.tasks.picking import ExampleRules, choose_examples
from gistmill.tasks.topics import publish_topics


def build_snapshot(run: Runner, plan: Plan, base: Manifest | None) -> Contents:
    """Compute everything that the plan calls for. Nothing is visible to readers yet."""
    documents = collect(run, plan, base.documents if base else Collection(), examples=False)
    examples = collect(run, plan, base.examples if base else Collection(), examples=True)
    corpora = Corpora(documents.collection, examples.collection, plan.settings.text)
    picked = run(choose_examples, corpora.labelled_members(), ExampleRules.of(plan))

    generation, refit = current_generation(run, plan, corpora, base, documents.changes)
    previous = base.models if base and not refit else None  # a refit is of every model
    corpora = corpora.with_settings(generation.text)
    ranking, labels = run.both(
        lambda: fit_ranking(run, plan, corpora, generation, previous),
        lambda: fit_labels(run, plan, corpora, picked, generation, previous),
    )
    models = Models(generation=generation, ranking=ranking, labels=labels)

    collection = score_partitions(run, plan, corpora, models, picked.spellings)
    tally = Tally.total(partition.tally for partition in collection.partitions)
    names = plan.settings.topics.names
    topics = run(publish_topics, ranking.descriptions, generation.ids, tally.topics, names)
    models, warnings = with_scarce_languages(run, models, sorted(tally.languages))
    return Contents(
        tables=_tables(collection, models, topics),
        documents=corpora.with_stems(collection, examples=False),
        examples=corpora.with_stems(examples.collection, examples=True),
        models=models,
        refit=refit,
        changes=documents.changes,
        tally=tally,
        notes=documents.notes + picked.notes + warnings,
        cache=picked.examples.table if picked.examples else None,
    )


def _tables(collection: Collection, models: Models, topics: Ref) -> dict[str, list[Ref]]:
    published, labels = [partition.tables for partition in collection.partitions], models.labels
    return {
        **{name: [own[name] for own in published] for name in BY_DOCUMENT},
        "topics": [topics],
        "features": [labels.features] if labels else [],
        "metrics": [labels.metrics] if labels else [],
    }
