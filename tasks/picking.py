"""Chooses the documents that the models learn from, and brings them together in one corpus."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.errors import ExamplesError, InputError
from gistmill.methods.classify.examples import check_labels, make_examples
from gistmill.runs.ledger.holdings import MEMBERS
from gistmill.runs.ledger.keys import among, column, with_columns
from gistmill.runs.ledger.labels import common_spellings, given_labels, has_labels, respelt
from gistmill.runs.ledger.sampling import sample_examples, sample_texts
from gistmill.runs.runner import EXAMPLES
from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref, Value, digest
from gistmill.tasks.analysis import PartitionTexts
from gistmill.text.collocations import find_collocations
from gistmill.text.corpus import Corpus
from gistmill.text.new_words import with_new_words
from gistmill.text.settings import TextSettings

MAX_LABELS = 2_000
_GOLD_CHARACTERS = 16_000_000
_READ = ["id", "key", "content", "size", "failure", "labels", "accepted", "rejected"]
_PLACED = pa.schema([*map(MEMBERS.field, _READ), ("part", pa.string()), ("row", pa.int64())])


class ExampleRules(Value):
    """What the job asks the models to learn."""

    example_characters: int
    filters: tuple[str, ...]
    needs_labels: bool  # otherwise examples that cannot train give only a note
    most_labels: int = MAX_LABELS


class Picks(Value):
    """Documents in the order of their hashes: `part`, `row`, and what is known of each."""

    table: Ref
    parts: list[str]
    digest: str  # of the documents alone, wherever they are kept


class ChosenExamples(Value):
    examples: Picks | None
    spellings: dict[str, str]  # of labels that differ from a commoner one only in case or spacing
    notes: list[str]


def choose_examples(
    work: Workspace, members: dict[str, Ref], rules: ExampleRules
) -> ChosenExamples:
    """Choose the examples. `members` has those of each partition, by its name."""
    parts, left_out = [_PLACED.empty_table()], 0
    for name, table in zip(members, _placed(work, members), strict=True):
        parts.append(table.filter(has_labels(table)))
        if name.startswith(EXAMPLES):
            left_out += len(table) - parts[-1]["failure"].null_count
    labelled = pa.concat_tables(parts)
    spellings = common_spellings(labelled, rules.filters)
    picks, notes = _examples(work, respelt(labelled, spellings), rules)
    if left_out:
        notes.append(f"Examples left out, being unreadable or without a label: {left_out:,}.")
    return ChosenExamples(examples=picks, spellings=spellings, notes=notes)


def draw_sample(work: Workspace, members: dict[str, Ref], characters: int) -> Picks:
    sample = _PLACED.empty_table()
    for table in _placed(work, members):
        sample = pa.concat_tables([sample, table])
        sample = sample.take(sample_texts(sample, characters))
    return _picks(work, sample)


def pick_gold(work: Workspace, members: dict[str, Ref], phrases: dict[str, list[str]]) -> Picks:
    parts = (own.filter(among(own, "id", list(phrases))) for own in _placed(work, members))
    entries = pa.concat_tables([_PLACED.empty_table(), *parts])
    entries = entries.take(sample_texts(entries, _GOLD_CHARACTERS))
    if not len(entries):
        raise InputError(
            "No id in --gold-phrases names a document. Compare it with: gistmill export documents."
        )
    return _picks(work, entries, phrases=[phrases[own] for own in entries["id"].to_pylist()])


def _examples(
    work: Workspace, entries: pa.Table, rules: ExampleRules
) -> tuple[Picks | None, list[str]]:
    entries = entries.filter(has_labels(entries) & (column(entries, "size") > 0))
    labels = given_labels(entries)
    counts = Counter(label for own in labels for label in own)
    try:
        check_labels(counts, rules.filters)
        if len(counts) > rules.most_labels:
            raise ExamplesError(
                f"The examples have {len(counts):,} labels, and the limit is "
                f"{rules.most_labels:,}. Name another column with --label-column."
            )
    except ExamplesError as error:
        if rules.needs_labels:
            raise
        return None, [f"No classifier was trained. {error}"] if counts else []
    rows = sample_examples(entries, labels, rules.example_characters)
    notes = [f"{len(rows):,} of {len(entries):,} examples were sampled (run.example_characters)."]
    chosen = entries.take(rows)
    picks = _picks(
        work,
        chosen,
        name=chosen["id"].to_pylist(),
        labels=[labels[row] for row in rows],
        rejected=[own or [] for own in chosen["rejected"].to_pylist()],
    )
    return picks, notes if len(rows) < len(entries) else []


def _picks(work: Workspace, entries: pa.Table, **known: object) -> Picks:
    table = with_columns(entries.select(["part", "row"]), **known)
    return Picks(
        table=work.save(table),
        parts=sorted(pc.unique(entries["part"]).to_pylist()),
        digest=digest(entries["content"].to_pylist(), known),
    )


def _placed(work: Workspace, members: dict[str, Ref]) -> Iterator[pa.Table]:
    for name, ref in members.items():
        table = work.table(ref, _READ)
        places = {"part": pa.repeat(name, len(table)), "row": np.arange(len(table))}
        yield with_columns(table, **places).cast(_PLACED)


class Split(Value):
    examples: Ref
    labels: int
    tokens: int
    classifiable: bool


def split_examples(work: Workspace, documents: Ref, picks: Ref, seed: int, hold_out: bool) -> Split:
    known = work.table(picks, ["name", "labels", "rejected"]).to_pydict()
    corpus = work.record(documents, Corpus)
    examples = make_examples(
        corpus, known["name"], known["labels"], known["rejected"], seed, hold_out
    )
    return Split(
        examples=work.save(examples),
        labels=len(examples.label_names),
        tokens=len(corpus.form),
        classifiable=examples.classifiable,
    )


def excerpt(work: Workspace, texts: PartitionTexts, picks: Ref, part: str) -> Ref:
    own = work.table(picks, ["part", "row"]).filter(pc.field("part") == part)
    return work.save(texts.load(work).take(own["row"].to_numpy()))


def gather(work: Workspace, excerpts: list[Ref], picks: Picks) -> Ref:
    """`excerpts` are those of `picks.parts`, in that order."""
    corpus = Corpus.concat([work.record(ref, Corpus) for ref in excerpts])
    by_part = pc.sort_indices(work.table(picks.table, ["part"])["part"]).to_numpy()
    return work.save(corpus.take(np.argsort(by_part)))


def new_words(
    work: Workspace, partitions: list[PartitionTexts], settings: TextSettings
) -> TextSettings:
    """Return the settings, with the Chinese words of these texts that the dictionary lacks."""

    def fields() -> Iterator[str]:
        for partition in partitions:
            for texts in partition.columns(work):
                yield from texts

    return with_new_words(settings, fields())


def collocations(work: Workspace, sample: Ref, settings: TextSettings) -> TextSettings:
    """Return the settings, with the sample's collocations among the terms to keep whole."""
    found = find_collocations(work.record(sample, Corpus))
    return settings.model_copy(update={"keep": tuple(dict.fromkeys(settings.keep + found))})
