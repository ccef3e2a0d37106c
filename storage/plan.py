"""What a run will do. It is stored before the work starts, and `retry` executes it again."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from pydantic import ConfigDict

from gistmill.errors import StoreError
from gistmill.readers.settings import InputSettings
from gistmill.runs.ledger.corrections import Correction
from gistmill.settings import Settings
from gistmill.storage.objects import Value, refs_in
from gistmill.storage.runs import Job
from gistmill.storage.shards import Span
from gistmill.storage.store import Store

type Step = Callable[..., Any]


def step_name(function: Step) -> str:
    return function.__name__.replace("_", "-")


class LastVersion(Span):
    """What the ledger knows of a file. The keys of its holdings lie in the range."""

    model_config = ConfigDict(from_attributes=True)  # it is made from a `KnownFile`

    version: str
    size: int
    digest: str | None
    documents: int
    export: bool


class File(Value):
    url: str
    name: str  # its path under the input
    table: str | None  # its --source
    size: int
    version: str  # changes when its bytes do, or the choice of sheet
    stamp: str  # differs whenever reading the file could give something else
    last: LastVersion | None = None


class Intake(Value):
    """The files that a run reads into a collection or drops from it, by their URLs."""

    settings: InputSettings = InputSettings()
    files: list[File] = []  # new and changed ones, to read
    gone: list[str] = []  # known ones that have disappeared since the last snapshot
    gone_folders: list[str] = []  # that have disappeared with them
    linked: dict[str, str] = {}  # known files that the inputs now reach under another name
    pruned: list[str] = []  # inputs beneath which files lose the documents that they do not hold
    dropped: list[str] = []  # files that lose all their documents
    listed: int = 0  # how many files the inputs have
    urgent: bool = False  # it changes documents; otherwise it can wait for a run that does


class RunOptions(Value):
    """What one run is asked to do, beside its job. None of it is remembered."""

    refit: bool = False
    prune: bool = False
    erase: bool = False  # keep nothing that was computed from what has left the collection
    reads: bool = True  # otherwise new and changed inputs are left to the next run
    deleted: list[str] = []  # files and folders whose documents are dropped first
    redone: list[str] = []  # the tasks that this run is to redo
    reruns: dict[str, int] = {}  # how often each task was redone on request


class Plan(RunOptions):
    run: str
    retries: list[str] = []  # the runs that this one takes up
    job: Job
    settings: Settings
    code: str
    base: int  # the snapshot to build on, or 0
    documents: Intake = Intake()
    examples: Intake = Intake()
    corrections: list[Correction] = []
    gold_phrases: dict[str, list[str]] = {}  # by document id
    vectors_stamp: str  # changes with the user's file of word vectors
    damaged: list[str] = []  # paths of the base snapshot's objects
    fingerprint: str
    idle: bool = False  # there is nothing to compute

    @property
    def needs_labels(self) -> bool:
        """Whether the user asked for labels, so that examples which cannot train are an error."""
        settings = self.settings
        asked = self.job.examples, settings.filter.labels, settings.input.label_column
        return any(asked) or settings.classify.method != "auto"

    def finds_damaged(self, value: object) -> bool:
        """Return whether a part of the base snapshot refers to a damaged object."""
        return bool(self.damaged) and any(ref.path in self.damaged for ref in refs_in(value))

    def redoes(self, steps: Iterable[Step], part: str | None = None) -> bool:
        """Return whether a task of these steps is to be redone: any, or that for one partition."""
        return any(
            task == step or (task == f"{step}-{part}" if part else task.startswith(f"{step}-"))
            for step in map(step_name, steps)
            for task in self.redone
        )


def save_plan(store: Store, plan: Plan) -> None:
    store.write(plan_name(plan.run), plan.model_dump_json().encode())


def read_plan(store: Store, run: str) -> Plan:
    """Of a plan in format 1 only the request is kept. It has no `code`, so it is made again."""
    try:
        fields = json.loads(store.read(plan_name(run)))
        if "code" not in fields:
            fields |= {"code": "", "fingerprint": "", "documents": {}, "examples": {}}
        return Plan.model_validate(fields, extra="ignore")
    except ValueError:
        raise StoreError(f"{store}/{plan_name(run)} is damaged. Use `gistmill run`.") from None


def unfinished_runs(store: Store) -> list[str]:
    """Return the runs that are going on or wait for a retry, oldest first."""
    return store.names("plans")


def plan_name(run: str) -> str:
    return f"plans/{run}.json"
