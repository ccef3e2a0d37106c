"""Makes a stored collection fit to build on: migrated, and with its damaged parts made again."""

from gistmill.errors import StoreError
from gistmill.runs.runner import Runner, part_name
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.objects import Ref
from gistmill.storage.plan import Plan
from gistmill.tasks.restore import migrate, restore_files, restore_holdings, restore_members


def restored(
    run: Runner, plan: Plan, stored: Collection, examples: bool
) -> tuple[Collection, list[Ref]]:
    """Also return the members of partitions that were left out, as their texts are lost."""
    if stored.format_1:
        return run(migrate, stored, examples), []
    if not plan.finds_damaged(stored):
        return stored, []
    is_damaged = plan.finds_damaged
    if is_damaged(stored.holdings) and is_damaged(
        [[own.members, own.documents] for own in stored.partitions]
    ):
        raise StoreError(
            f"The store's ledger and its documents are both damaged, such as {plan.damaged[0]}. "
            "Restore them, or use a new --store."
        )

    def whole(partition: Partition) -> Partition:
        members = partition.members
        if is_damaged(members):
            others = [
                own.members
                for own in stored.partitions
                if own is not partition and own.meets(partition)
            ]
            own_run = run.part(part_name(partition.number))
            members = own_run(restore_members, partition, stored.holdings, others)
        published = {name: own for name, own in partition.published.items() if not is_damaged(own)}
        return partition.model_copy(update={"members": members, "published": published})

    partitions = run.each(None, whole, stored.partitions)
    holdings = [
        run.part(part_name(number))(restore_holdings, own, partitions) if is_damaged(own) else own
        for number, own in enumerate(stored.holdings)
    ]
    files = [
        run.part(part_name(number))(restore_files, own, holdings) if is_damaged(own) else own
        for number, own in enumerate(stored.files)
    ]
    kept = [own for own in partitions if not is_damaged(own.documents)]
    lost = [own.members for own in partitions if is_damaged(own.documents)]
    return stored.model_copy(
        update={"files": files, "holdings": holdings, "partitions": kept}
    ), lost
