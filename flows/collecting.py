"""From files to partitions: ingest, reconcile, pack."""

from gistmill.flows.faults import WorkerCrash
from gistmill.flows.runner import Runner
from gistmill.readers.settings import InputSettings
from gistmill.storage.manifest import Changes, Collection
from gistmill.storage.plan import File, Plan
from gistmill.tasks.ingest import Ingested, group_files, ingest, quarantine
from gistmill.tasks.pack import pack
from gistmill.tasks.reconcile import Layout, Reconciled, reconcile
from gistmill.tasks.survey import part_name

_WAYS = 8  # in which a group of files is split to find the one that kills its worker


def collect(run: Runner, plan: Plan, stored: Collection, examples: bool) -> Reconciled:
    """Bring the documents, or the examples, up to date with their files."""
    intake = plan.examples if examples else plan.documents
    if examples and not intake.files and not intake.pruned:
        return Reconciled(collection=stored, packings=[], changes=Changes(), notes=[])

    def read(group: tuple[int, list[File]]) -> list[Ingested]:
        number, files = group
        own = run.part(part_name(number, examples)).near(files[0].url)
        return _ingest(own, files, intake.settings, examples)

    title = "Reading examples" if examples else "Reading documents"
    groups = run.each(title, read, list(enumerate(group_files(intake.files))))
    layout = Layout(
        snapshot=plan.base + 1,
        capacity=plan.settings.run.partition_characters,
        damaged=[] if examples else plan.damage.contents,
        purge=plan.refit,
    )
    ingested = [own for group in groups for own in group]
    corrections = [] if examples else plan.corrections
    own = run.part("examples") if examples else run
    result = own(reconcile, stored, intake, ingested, corrections, layout)
    packed = run.each(
        None, lambda new: run.part(part_name(new.number, examples))(pack, new), result.packings
    )
    partitions = result.collection.partitions + packed
    collection = result.collection.model_copy(update={"partitions": partitions})
    return result.model_copy(update={"collection": collection})


def _ingest(
    run: Runner, files: list[File], settings: InputSettings, examples: bool
) -> list[Ingested]:
    try:
        return [run(ingest, files, settings, examples)]
    except WorkerCrash:
        if len(files) == 1:
            return [run(quarantine, files[0])]
    size = -(-len(files) // _WAYS)
    return [
        ingested
        for way, start in enumerate(range(0, len(files), size))
        for ingested in _ingest(run.part(str(way)), files[start : start + size], settings, examples)
    ]
