"""Chooses the documents that the models learn from, and checks their labels."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.classify.examples import check_labels
from gistmill.errors import ExamplesError, InputError
from gistmill.ledger.keys import column, flags, with_columns
from gistmill.ledger.labels import common_spellings, given_labels, respelt
from gistmill.ledger.sampling import sample_examples, sample_texts
from gistmill.storage.objects import Model, Ref, digest
from gistmill.storage.plan import Plan
from gistmill.tasks.step import Workspace, step

MAX_LABELS = 2_000
_GOLD_CHARACTERS = 16_000_000


class Brief(Model):
    """What the job asks the models to learn."""

    sample_characters: int
    example_characters: int
    filters: tuple[str, ...]
    needs_labels: bool  # the user asked for them, so examples that cannot train are an error
    gold_phrases: dict[str, list[str]]

    @staticmethod
    def of(plan: Plan) -> "Brief":
        settings = plan.settings
        asked = [plan.job.examples, settings.filter.labels, settings.input.label_column]
        return Brief(
            sample_characters=settings.run.sample_characters,
            example_characters=settings.run.example_characters,
            filters=settings.filter.labels,
            needs_labels=any(asked) or settings.classify.method != "auto",
            gold_phrases=plan.gold_phrases,
        )


class Picks(Model):
    """Documents in the order of their hashes: `part`, `row`, and what is known of each."""

    table: Ref
    parts: list[str]
    digest: str  # of the documents alone, wherever they are kept


class Survey(Model):
    texts: int  # documents that are neither empty nor failed
    sample: Picks
    examples: Picks | None
    gold: Picks | None
    spellings: dict[str, str]  # of labels that differ from a commoner one only in case or spacing
    notes: list[str]


def part_name(number: int, examples: bool = False) -> str:
    """Return what follows a step's name in the name of its task for a partition."""
    return f"examples-{number:03d}" if examples else f"{number:03d}"


@step(version=1)
def survey(work: Workspace, documents: Ref | None, examples: Ref | None, brief: Brief) -> Survey:
    assert documents
    own = _with_parts(work.table(documents), examples=False)
    given = _with_parts(work.table(examples), examples=True) if examples else own.slice(0, 0)
    sample = own.take(sample_texts(own, brief.sample_characters))
    both = pa.concat_tables([own, given])
    spellings = common_spellings(both, brief.filters)
    picks, notes = _examples(work, respelt(both, spellings), brief)
    if left_out := int((_has(given, "labels") <= flags(given, "failed")).sum()):
        notes.append(f"Examples left out, being unreadable or without a label: {left_out:,}.")
    gold = _gold(work, own, brief.gold_phrases) if brief.gold_phrases else None
    texts = int(np.count_nonzero(column(own, "size")))
    return Survey(
        texts=texts,
        sample=_picks(work, sample),
        examples=picks,
        gold=gold,
        spellings=spellings,
        notes=notes,
    )


def _examples(work: Workspace, entries: pa.Table, brief: Brief) -> tuple[Picks | None, list[str]]:
    known = _has(entries, "labels") | _has(entries, "accepted") | _has(entries, "rejected")
    entries = entries.filter(known & (column(entries, "size") > 0))
    labels = given_labels(entries)
    counts = Counter(label for own in labels for label in own)
    try:
        check_labels(counts, brief.filters)
        if len(counts) > MAX_LABELS:
            raise ExamplesError(
                f"The examples have {len(counts):,} labels, and the limit is {MAX_LABELS:,}. "
                "Name another column with --label-column."
            )
    except ExamplesError as error:
        if brief.needs_labels:
            raise
        return None, [f"No classifier was trained. {error}"] if counts else []
    rows = sample_examples(entries, labels, brief.example_characters)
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


def _gold(work: Workspace, entries: pa.Table, phrases: dict[str, list[str]]) -> Picks:
    entries = entries.filter(pc.is_in(entries["id"], pa.array(list(phrases))))
    entries = entries.take(sample_texts(entries, _GOLD_CHARACTERS))
    if not len(entries):
        raise InputError(
            "No id in --gold-phrases names a document. Compare it with: gistmill export documents."
        )
    return _picks(work, entries, phrases=[phrases[own] for own in entries["id"].to_pylist()])


def _picks(work: Workspace, entries: pa.Table, **known: object) -> Picks:
    table = with_columns(entries.select(["part", "row"]), **known)
    return Picks(
        table=work.save(table),
        parts=sorted(pc.unique(entries["part"]).to_pylist()),
        digest=digest(entries["content"].to_pylist(), known),
    )


def _with_parts(entries: pa.Table, examples: bool) -> pa.Table:
    numbers, positions = np.unique(column(entries, "partition"), return_inverse=True)
    names = pa.array([part_name(number, examples) for number in numbers.tolist()], pa.string())
    return with_columns(entries, part=names.take(positions))


def _has(entries: pa.Table, name: str) -> np.typing.NDArray[np.bool_]:
    return np.asarray(pc.list_value_length(entries[name]).fill_null(0)) > 0
