"""The pipeline: what runs after what."""

from gistmill.flows.collecting import collect
from gistmill.flows.labelling import fit_labels
from gistmill.flows.modelling import Corpora, current_generation, fit_topics
from gistmill.flows.runner import Runner
from gistmill.flows.scoring import score_partitions
from gistmill.storage.manifest import Collection, Manifest, Models
from gistmill.storage.plan import Plan
from gistmill.tasks.commit import Draft, total_tally
from gistmill.tasks.phrases import Ranker
from gistmill.tasks.survey import Brief, survey
from gistmill.tasks.topics import describe_topics, publish_topics
from gistmill.tasks.train import scarce_languages


def build_snapshot(run: Runner, plan: Plan, base: Manifest | None) -> Draft:
    """Compute everything that the plan calls for. Nothing is visible to readers yet."""
    stored_examples = base.examples if base and not plan.damage.examples else Collection()
    documents = collect(run, plan, base.documents if base else Collection(), examples=False)
    examples = collect(run, plan, stored_examples, examples=True)
    entries = documents.collection.entries, examples.collection.entries
    picked = run(survey, *entries, Brief.of(plan))

    previous = base.models if base else None
    corpora = Corpora(documents.collection, examples.collection, plan.settings.text)
    generation = current_generation(run, plan, corpora, picked, previous, documents.changes)
    corpora = corpora.with_settings(generation.text)
    topics, labels = run.both(
        lambda: fit_topics(run, plan, corpora, picked, generation, previous),
        lambda: fit_labels(run, plan, corpora, picked, generation, previous),
    )
    models = Models(generation=generation, topics=topics, labels=labels)

    ranker = Ranker.of(topics, plan.settings.phrases)
    descriptions, partitions = run.both(
        lambda: run(describe_topics, generation.sample, ranker),
        lambda: score_partitions(run, plan, corpora, models, picked.spellings),
    )
    tally = total_tally(partitions)
    names = plan.settings.topics.names
    classifier = labels and labels.classifier
    return Draft(
        documents=documents.collection.model_copy(update={"partitions": partitions}),
        examples=examples.collection,
        models=models,
        topics=run(publish_topics, descriptions, topics.ids, tally.topics, names),
        descriptions=descriptions,
        changes=documents.changes,
        tally=tally,
        notes=documents.notes + picked.notes,
        scarce=run(scarce_languages, classifier, sorted(tally.languages)) if classifier else [],
    )
