import os

import pytest

from gistmill import cores
from gistmill.flows.cluster import Cluster
from gistmill.settings import RunSettings


def v1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("groups", "files", "workers"),
    [
        ("0::/", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/", {"cpu.max": "50000 100000\n"}, 1),
        ("0::/", {"cpu.max": "max 100000\n"}, 8),
        ("0::/pod/job", {"pod/cpu.max": "250000 100000\n", "pod/job/cpu.max": "max 100000\n"}, 3),
        ("4:memory:/\n3:cpu,cpuacct:/docker/1f", v1("cpu,cpuacct", 200000), 2),
        ("1:cpu:/job\n0::/", v1("cpu/job", 200000) | v1("cpu", -1), 2),
        (None, {}, 8),
    ],
)
def test_a_large_host_gets_as_many_workers_as_the_cpu_quota_allows(
    groups, files, workers, tmp_path, monkeypatch
):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cores, "_ROOT", tmp_path)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 64)
    assert Cluster(RunSettings()).slots == workers
