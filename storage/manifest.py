"""Snapshots. A numbered manifest names every object of one whole state of the store."""

import json
from datetime import datetime

from gistmill.errors import StoreError
from gistmill.settings import Settings
from gistmill.storage.objects import Model, Ref
from gistmill.storage.store import Store
from gistmill.text.settings import TextSettings

FORMAT = 1


class Tally(Model):
    """Counts over documents, which add up across partitions."""

    statuses: dict[str, int] = {}
    languages: dict[str, int] = {}
    topics: dict[int, float] = {}  # the documents' summed weights
    labels: dict[str, int] = {}
    matches: dict[str, int] = {}
    words: dict[str, int] = {}  # tokens that are "known" and "unknown" to the topic model


class Published(Model):
    """A partition's results."""

    basis: str  # a digest of all that they were computed from
    tables: dict[str, Ref]
    index: Ref
    tally: Tally
    intermediates: list[Ref] = []


class Partition(Model):
    number: int
    documents: Ref  # rows as they were read; they never change
    rows: int
    roll: Ref  # which of those rows are in the collection now, with their ids and labels
    published: Published | None = None


class Collection(Model):
    """Documents in partitions, and the ledger that says where each came from and where it is."""

    files: Ref | None = None
    sightings: Ref | None = None
    entries: Ref | None = None
    partitions: list[Partition] = []
    next_partition: int = 0
    count: int = 0

    @property
    def ledger(self) -> list[Ref | None]:
        return [self.files, self.sightings, self.entries]


class Changes(Model):
    """How a run changed the collection, in documents."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    drift: int = 0  # texts that came or went


class Generation(Model):
    """What the models are fitted on. It stays as it is until a refit."""

    basis: str  # a digest of the settings whose change calls for a refit
    text: TextSettings  # with the collocations that were found
    sample: Ref
    vocabulary: Ref
    documents: int
    drift: int = 0
    intermediates: list[Ref] = []  # the partitions' DF tables, which the next refit can use


class Topics(Model):
    """The topic and phrase models."""

    basis: str
    model: Ref
    ids: list[int]  # of the model's topics, in its order
    next_id: int
    phrase_model: Ref
    degree: Ref | None  # fitted to the user's gold phrases


class Labels(Model):
    """What was learned from the examples."""

    basis: str
    classifiers: dict[str, Ref]
    chosen: str | None
    validation: dict[str, float]  # each method's score, by which it was chosen
    filters: Ref | None
    features: Ref
    metrics: Ref
    exhibits: dict[str, Ref] = {}  # small tables for the report: confusion, curve, signatures
    space: Ref | None

    @property
    def classifier(self) -> Ref | None:
        return self.classifiers[self.chosen] if self.chosen else None


class Models(Model):
    generation: Generation
    topics: Topics
    labels: Labels | None


class Manifest(Model):
    format: int = FORMAT
    snapshot: int
    base: int  # the snapshot that the plan was made from, or 0
    run: str
    created: datetime
    plan: Ref
    settings: Settings
    basis: str  # a digest of the settings and side inputs that shape the results
    reruns: dict[str, int]
    tables: dict[str, list[Ref]]
    documents: Collection
    examples: Collection
    models: Models
    changes: Changes
    tally: Tally
    notes: list[str]
    intermediates: list[Ref]  # that the next run is likely to use again
    undelivered: dict[int, str]  # where each snapshot still has to be delivered


def snapshots(store: Store) -> list[int]:
    return sorted(int(name) for name in store.names("snapshots") if name.isdecimal())


def manifest_name(snapshot: int) -> str:
    return f"snapshots/{snapshot:06d}.json"


def read_manifest(store: Store, snapshot: int) -> Manifest:
    name = manifest_name(snapshot)
    try:
        fields = json.loads(store.read(name))
        if fields["format"] > FORMAT:
            raise StoreError(
                f"The store {store} has format version {fields['format']}, and this gistmill "
                f"reads up to {FORMAT}. Upgrade gistmill to a newer release."
            )
        return Manifest.model_validate(fields, extra="ignore")  # such as a retired setting
    except (ValueError, KeyError, TypeError) as error:
        raise StoreError(
            f"{store}/{name} is damaged. Delete it to go back to the snapshot before."
        ) from error


def latest_manifest(store: Store) -> Manifest | None:
    numbers = snapshots(store)
    return read_manifest(store, numbers[-1]) if numbers else None


def require_manifest(store: Store) -> Manifest:
    if (manifest := latest_manifest(store)) is None:
        raise StoreError(
            f"There are no results in {store}. Run `gistmill run INPUT` first, or give --store."
        )
    return manifest


def commit(store: Store, manifest: Manifest) -> bool:
    """Publish a snapshot. Return False if another run has taken its number."""
    name = manifest_name(manifest.snapshot)
    if store.create(name, manifest.model_dump_json().encode()):
        return True
    return read_manifest(store, manifest.snapshot).plan == manifest.plan
