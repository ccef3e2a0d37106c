"""From the ledger's changes to partitions: revise stored ones, pack new ones, merge small ones."""

from gistmill.runs.ledger.layout import ROW_COST, crowded_partitions
from gistmill.runs.runner import Runner, part_name
from gistmill.storage.manifest import Collection, Partition
from gistmill.storage.shards import Piece, Span, meeting
from gistmill.tasks.pack import lay_out, merge, pack
from gistmill.tasks.revise import revise


def update_partitions(
    run: Runner, stored: Collection, members: list[Piece], texts: list[Piece], capacity: int
) -> tuple[list[Partition], int]:
    """Return the partitions in the order of their addresses, and the next free number."""
    if not members:
        return stored.partitions, stored.next_partition
    spans = [Span(low=own.low, high=own.high) for own in stored.partitions]
    layout = run(lay_out, members, spans, stored.next_address, capacity)

    def revised(item: tuple[Partition, bool]) -> Partition | None:
        own, is_touched = item
        if not is_touched:
            return own
        return run.part(part_name(own.number))(revise, own, meeting(members, own)).partition

    def packed(item: tuple[int, Span]) -> Partition:
        number, span = item
        own = run.part(part_name(number))
        return own(pack, number, span, meeting(members, span), meeting(texts, span))

    old = list(zip(stored.partitions, layout.revised, strict=True))
    new = list(enumerate(layout.new, stored.next_partition))
    kept, added = run.both(
        lambda: run.each(None, revised, old), lambda: run.each(None, packed, new)
    )
    partitions, number = [own for own in kept if own] + added, stored.next_partition + len(added)

    costs = {own.number: own.characters + ROW_COST * own.rows for own in partitions}
    if crowded := crowded_partitions(costs, capacity):
        small = [own for own in partitions if own.number in crowded]
        merged = run.part(part_name(number))(merge, number, small)
        partitions = [own for own in partitions if own.number not in crowded] + [merged]
        number += 1
    return sorted(partitions, key=lambda own: own.low), number
