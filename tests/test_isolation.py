import itertools
import os
import signal
from functools import partial

import pytest

from gistmill import isolation
from gistmill.isolation import Crashed, Ended, Starved, call_isolated
from tests.flows import calls

LIMIT = 200_000_000


class FailsToLoad:
    def __reduce__(self):
        return calls.abort, ()


def test_results_and_errors_come_back_from_another_process():
    assert call_isolated(os.getppid, LIMIT) == os.getpid()
    with pytest.raises(FileNotFoundError):
        call_isolated(partial(os.stat, ""), LIMIT)


@pytest.mark.parametrize(
    ("function", "verdict"),
    [
        (calls.abort, Crashed),
        (partial(os._exit, 0), Crashed),
        (partial(signal.raise_signal, signal.SIGKILL), Crashed),
        (partial(signal.raise_signal, signal.SIGTERM), Ended),
        (FailsToLoad(), Ended),
    ],
)
def test_a_call_is_blamed_only_for_an_end_of_its_own_making(function, verdict):
    with pytest.raises(verdict):
        call_isolated(function, LIMIT)


def test_a_call_that_took_little_is_not_blamed_for_the_kernels_memory_kill(monkeypatch):
    monkeypatch.setattr(isolation, "_memory_kills", itertools.count().__next__)
    with pytest.raises(Starved):
        call_isolated(partial(signal.raise_signal, signal.SIGKILL), LIMIT)


def test_a_greedy_call_is_stopped_at_the_limit_and_blamed(monkeypatch):
    monkeypatch.setattr(isolation, "_GREEDY_BYTES", LIMIT // 2)
    with pytest.raises(Crashed):
        call_isolated(partial(calls.hold, 2 * LIMIT), LIMIT)
