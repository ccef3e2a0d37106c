"""Compares a file's new reading with its stored holdings, so that only what differs is written."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from gistmill.ledger.holdings import Holding, Identity

_STEP = 1 << 10  # between positions, so that an inserted row moves no other
_HEADROOM = _STEP << 24  # for rows that come before all stored ones


class Differences:
    """Takes a file's rows in their order."""

    def __init__(self, stored: Sequence[Holding]) -> None:
        self._stored = {holding.identity: holding for holding in stored}
        self._positions = sorted(own.position or 0 for own in stored)
        self._last = self._positions[0] - _HEADROOM if stored else 0
        self.seen: dict[Identity, int | None] = {}  # the `cells` of each first row
        self.repeats = 0

    def differs(self, row: Holding) -> bool:
        """Return whether a row is news, and if so give it a position.

        A row that repeats an earlier one's id and text gets none, and only adds to that one.
        """
        identity = row.identity
        if identity in self.seen:
            self.repeats += 1
            return self.seen[identity] != row.cells
        self.seen[identity] = row.cells
        old = self._stored.get(identity)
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
        old = self._stored.get(row.identity)
        return row.position is not None and (old is None or old.address is None)

    def departures(self, unreadable: bool) -> Iterator[Holding]:
        """Yield a holding that is not `held` for each that the file no longer has.

        What an `unreadable` file has is not known, so it loses only what it gave a failure for.
        """
        failed = {key for key, _, url in self.seen if url}
        for identity, old in self._stored.items():
            is_known = not unreadable or old.failure or old.key in failed
            if identity not in self.seen and old.held and is_known:
                yield Holding(
                    old.key, old.own_id, old.url, old.content, failure=old.failure, held=False
                )

    @property
    def left_behind(self) -> int:
        """How many stored texts the reading lacks."""
        return sum(own not in self.seen and not own[2] for own in self._stored)
