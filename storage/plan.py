"""What a run will do. It is stored before the work starts, and `retry` executes it again."""

from gistmill.ledger.corrections import Correction
from gistmill.readers.settings import InputSettings
from gistmill.settings import Settings
from gistmill.storage.job import Job
from gistmill.storage.objects import Model
from gistmill.storage.store import Store


class File(Model):
    url: str
    name: str  # its path under the input
    source: str
    size: int
    version: str  # of its bytes, and of the choice of sheet
    stamp: str  # differs whenever reading the file could give something else


class Intake(Model):
    """How a collection is brought up to date."""

    settings: InputSettings = InputSettings()
    files: list[File] = []  # new and changed ones, to read
    pruned: list[str] = []  # URLs of files that lose the documents which they no longer hold
    gone: list[str] = []  # those of them that are no longer in the inputs


class Damage(Model):
    """Which of the base snapshot's objects are missing or cut short."""

    contents: list[int] = []  # partitions to pack again from their published documents
    results: list[int] = []  # partitions to publish again
    examples: bool = False
    models: bool = False


class Plan(Model):
    run: str
    job: Job
    settings: Settings
    base: int  # the snapshot to build on, or 0
    parent: int  # the snapshot to follow: `base`, unless a finished plan is executed again
    documents: Intake = Intake()
    examples: Intake = Intake()
    corrections: list[Correction] = []
    gold_phrases: dict[str, list[str]] = {}  # by document id
    vectors_stamp: str  # changes with the user's file of word vectors
    damage: Damage = Damage()
    basis: str
    refit: bool = False
    prune: bool = False
    reruns: dict[str, int] = {}  # how often each task was redone on request
    idle: bool = False  # there is nothing to compute
    mends: bool = False  # it only restores a damaged ledger, and the job is planned afterwards


def save_plan(store: Store, plan: Plan) -> None:
    store.write(plan_name(plan.run), plan.model_dump_json().encode())


def read_plan(store: Store, run: str) -> Plan:
    return Plan.model_validate_json(store.read(plan_name(run)), extra="ignore")


def unfinished_runs(store: Store) -> list[str]:
    """Return the runs that are going on or wait for a retry, oldest first."""
    return store.names("plans")


def plan_name(run: str) -> str:
    return f"plans/{run}.json"
