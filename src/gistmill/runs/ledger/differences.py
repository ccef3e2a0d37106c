"""Compares a file's new reading with its stored holdings, so that only what differs is written."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from gistmill.runs.ledger.files import text_hash
from gistmill.runs.ledger.holdings import Holding

_STEP = 1 << 10  # between positions, so that an inserted row moves no other
_HEADROOM = _STEP << 24  # for rows that come before all stored ones


class Differences:
    """Takes a file's rows in their order. Of each it keeps a few numbers, and no object."""

    def __init__(self, stored: Sequence[Holding]) -> None:
        self._stored = {_number(holding): holding for holding in stored}
        self._positions = sorted(own.position or 0 for own in stored)
        self._last = self._positions[0] - _HEADROOM if stored else 0
        self._seen: dict[int, int | None] = {}  # the `cells` of each first row
        self.keys = array("q")  # of the texts
        self.hashes = array("q")  # of those that are not empty
        self.failed: set[int] = set()  # keys
        self.repeats = 0

    def differs(self, row: Holding) -> bool:
        """Return whether a row is news, and if so give it a position.

        A row that repeats an earlier one's id and text gets none, and only adds to that one.
        """
        number = _number(row)
        if number in self._seen:
            self.repeats += 1
            return self._seen[number] != row.cells
        self._seen[number] = row.cells
        if row.failure:
            self.failed.add(row.key)
        else:
            self.keys.append(row.key)
            if row.size:
                self.hashes.append(text_hash(row.key, row.content, row.original is not None))

        old = self._stored.get(number)
        is_same = old and (old.cells, old.held, old.problem) == (row.cells, True, None)
        if is_same and old and old.address is not None and (old.position or 0) > self._last:
            self._last = old.position or 0
            return False
        following = bisect_right(self._positions, self._last)
        is_tight = following < len(self._positions)
        is_tight = is_tight and self._positions[following] <= self._last + _STEP
        row.position = self._last = self._last + (1 if is_tight else _STEP)
        return True

    def needs_text(self, row: Holding) -> bool:
        old = self._stored and self._stored.get(_number(row))
        return row.position is not None and (not old or old.address is None)

    def missing(self, unreadable: bool) -> Iterator[Holding]:
        """Yield a holding that is not `held` for each that the file no longer has.

        What an `unreadable` file has is not known, so it loses only texts whose ids it gave.
        """
        given = self.failed.union(self.keys) if unreadable else set()
        for old in self._unseen():
            if old.held and (not unreadable or old.failure or old.key in given):
                yield Holding(
                    old.key, old.own_id, old.url, old.content, failure=old.failure, held=False
                )

    @property
    def left_behind(self) -> int:
        """How many stored texts the reading lacks."""
        return sum(not own.failure for own in self._unseen())

    @property
    def fails_more(self) -> bool:
        """Whether a file that was read before has more failures now."""
        before = sum(own.failure is not None for own in self._stored.values())
        return bool(self._stored) and len(self.failed) > before

    def _unseen(self) -> Iterator[Holding]:
        return (own for number, own in self._stored.items() if number not in self._seen)


def _number(holding: Holding) -> int:
    """Return its identity within one file."""
    return holding.key ^ holding.content ^ (holding.failure is not None)
