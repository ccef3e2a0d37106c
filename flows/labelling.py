"""From examples to classifiers, filters and the `features` table."""

from functools import partial

from gistmill.methods.classify.catalogue import METHODS
from gistmill.models.corpora import Corpora
from gistmill.runs.runner import Runner
from gistmill.spaces.vectors import Kind
from gistmill.storage.manifest import Generation, Labels, Models
from gistmill.storage.objects import Ref, digest
from gistmill.storage.plan import Plan
from gistmill.tasks import features as ehfs
from gistmill.tasks.features import Embedding, kmeans, vectors
from gistmill.tasks.labels import Recipe, filters, metrics, scarce_languages, train
from gistmill.tasks.picking import ChosenExamples, Split, split_examples
from gistmill.text.languages.names import language_name

_STEPS = (
    *(
        "choose-examples",
        "excerpt",
        "gather",
        "split-examples",
        "vectors",
        "kmeans",
        "class-tables",
    ),
    *(
        "ac-deduplication",
        "mad-selection",
        "enhancement",
        "features",
        "train",
        "filters",
        "metrics",
    ),
)


def fit_labels(
    run: Runner,
    plan: Plan,
    corpora: Corpora,
    picked: ChosenExamples,
    generation: Generation,
    previous: Models | None,
) -> Labels | None:
    if picked.examples is None:
        return None
    settings, seed = plan.settings, plan.settings.run.seed
    learning = settings.classify, settings.filter, settings.features, plan.vectors_stamp
    fingerprint = digest(plan.code, picked.examples.digest, generation.phrase_model, learning, seed)
    last = previous.labels if previous else None
    if (
        last
        and last.fingerprint == fingerprint
        and not (plan.finds_damaged(last) or plan.redoes(_STEPS))
    ):
        return last

    documents, sample = run.both(
        partial(corpora.gathered, run, "labelled", picked.examples),
        partial(corpora.sample, run, settings.run.sample_characters),
    )
    split = run(split_examples, documents, picked.examples.table, seed)
    if not split.classifiable and not settings.filter.labels:
        return None  # the sample of the examples holds one label
    branch = _Branch(run, plan, split, sample)
    methods = settings.classify.methods if split.classifiable else ()
    classifiers, _ = run.both(
        lambda: run.each("Training classifiers", branch.classifier, methods),
        lambda: run.both(branch.selection, branch.filters),
    )
    profiles = branch.filters()
    comparison = run(metrics, classifiers, profiles)
    needs = {METHODS[method].needs for method in methods}
    return Labels(
        fingerprint=fingerprint,
        classifiers=dict(zip(methods, classifiers, strict=True)),
        filters=profiles,
        features=branch.selection().table,
        space=branch.space() if "space" in needs else None,
        **dict(comparison),
    )


def with_scarce_languages(
    run: Runner, models: Models, languages: list[str]
) -> tuple[Models, list[str]]:
    """Return the models with what they know of these languages, and a note for each weak one."""
    if not (labels := models.labels) or not labels.classifier:
        return models, []
    known = labels.scarce
    if unknown := [code for code in languages if code not in known]:
        scarce = run(scarce_languages, labels.classifier, unknown)
        known = known | {code: code in scarce for code in unknown}
    notes = [
        f"{language_name(code)} has too few examples, so its labels are weak. Add some in it."
        for code in languages
        if known[code]
    ]
    return models.model_copy(update={"labels": labels.model_copy(update={"scarce": known})}), notes


class _Branch:
    """The steps that learn from the examples. The runner computes each only once."""

    def __init__(self, run: Runner, plan: Plan, split: Split, sample: Ref) -> None:
        self._run, self._plan, self._split, self._sample = run, plan, split, sample
        self._settings, self._seed = plan.settings, plan.settings.run.seed

    def classifier(self, method: str) -> Ref:
        needs = METHODS[method].needs
        recipe = Recipe(
            settings=self._settings.classify.model_copy(update={"method": method}),
            features=self._settings.features,
            seed=self._seed,
            space=self.space() if needs == "space" else None,
            selection=self.selection().selection if needs == "selection" else None,
        )
        return self._run.part(method)(train, self._split.examples, recipe)

    def filters(self) -> Ref | None:
        if not self._settings.filter.labels:
            return None
        examples, settings = self._split.examples, self._settings.filter
        return self._run(filters, examples, self._sample, settings, self._seed)

    def space(self) -> Ref:
        words = self._vectors("word2vec", self._settings.features.embedding.budget)
        return self._run(kmeans, words, self._settings.features, self._seed)

    def selection(self) -> ehfs.Selected:
        run, settings = self._run, self._settings.features
        trains_lstm = any(
            METHODS[own].needs == "selection" for own in self._settings.classify.methods
        )
        budget = settings.embedding.budget if trains_lstm else settings.embedding.quick_budget
        counts, words = run.both(
            lambda: run(ehfs.class_tables, self._split.examples),
            lambda: self._vectors("fasttext", budget),
        )

        def select(labels: list[int]) -> Ref:
            own = run.part(f"{labels[0]:03d}")
            stage = own(ehfs.ac_deduplication, counts, words, labels, settings)
            stage = own(ehfs.mad_selection, counts, stage, settings)
            return own(ehfs.enhancement, counts, stage, words, settings)

        stages = run.each("Selecting features", select, ehfs.label_groups(self._split.labels))
        return run(ehfs.features, counts, stages, words)

    def _vectors(self, kind: Kind, budget: int) -> Ref:
        run, settings = self._run.part(kind), self._settings.features
        embedding = Embedding(
            kind=kind, budget=budget, seed=self._seed, stamp=self._plan.vectors_stamp
        )
        run = run.near(settings.vectors) if settings.vectors else run
        return run(vectors, self._split.examples, self._sample, embedding, settings)
