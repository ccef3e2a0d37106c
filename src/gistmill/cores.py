"""How many cores this process may use. Dask's answer misses the quota of a parent group."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROOT = Path("/")


def usable_cores() -> int:
    """Count the cores that the process may run on, or fewer if its container has a CPU quota."""
    return min([os.process_cpu_count() or 1, *_quotas()])


def _quotas() -> Iterator[int]:
    for group in _groups():
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # cgroup v2, v1
            with suppress(OSError, ValueError):  # v2 writes "max" for no quota, and v1 writes -1
                numbers = " ".join((group / name).read_text() for name in names)
                quota, period = map(int, numbers.split())
                if quota > 0:
                    yield math.ceil(quota / period)


def _groups() -> Iterator[Path]:
    """Yield the process's control groups and those above them, whose quotas bind it too."""
    with suppress(OSError):
        for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                mount, own = _ROOT / "sys/fs/cgroup" / controllers, Path(path.lstrip("/"))
                yield from (mount / group for group in (own, *own.parents))
