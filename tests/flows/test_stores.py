"""A local folder and S3 behave alike."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from gistmill.errors import InputError
from gistmill.flows.faults import is_transient
from gistmill.storage.garbage import collect_garbage
from gistmill.storage.leases import Lease, lease, lease_name, live_holders
from gistmill.storage.locations import Unreachable
from gistmill.storage.store import Store
from tests.flows.job import tables
from tests.mill import Mill, story


def test_of_writers_that_race_to_create_a_file_exactly_one_wins(location):
    store, writers = Store(location), 6
    start = Barrier(writers)
    races = 3 if location.startswith("s3:") else 100  # SeaweedFS keeps a loser waiting for seconds

    def create(name, writer):
        start.wait()
        return store.create(name, bytes([writer]))

    with ThreadPoolExecutor(writers) as threads:
        for name in (f"races/{number}.json" for number in range(races)):
            won = list(threads.map(create, [name] * writers, range(writers)))
            assert won.count(True) == 1
            assert store.read(name) == bytes([won.index(True)])


def test_a_listing_of_several_pages_is_whole_and_never_stale(location):
    store, names = Store(location), [f"{number:04d}" for number in range(1010)]
    assert store.names("runs") == []
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: store.write(f"runs/{name}.json", b"{}"), names))
    assert store.names("runs") == names
    store.delete(["runs/0000.json", "runs/absent.json"])
    assert store.names("runs") == names[1:]
    assert (store.size("runs/0000.json"), store.size("runs/0001.json")) == (None, 2)


def test_inputs_are_added_updated_and_pruned_and_gc_keeps_the_results(location):
    inputs, mill = Store(f"{location}/in"), Mill(f"{location}/store")
    for number in range(6):
        inputs.write(f"день {number}.txt", story("sport", number).encode())
    mill.run(inputs.url)
    mill.run()
    assert mill.computed == []

    inputs.write("день 0.txt", story("cooking", 0).encode())
    inputs.write("new/день 6.txt", story("cooking", 6).encode())
    inputs.delete(["день 1.txt"])
    changes = mill.run(prune=True).changes
    assert (changes.added, changes.updated, changes.removed) == (1, 1, 1)

    before = tables(mill.store.url)
    sweep = collect_garbage(mill.store, keep=1)
    assert sweep.objects > 0
    assert sweep.snapshots == [2]
    assert tables(mill.store.url) == before
    mill.run()
    assert mill.computed == []


def test_only_leases_of_living_processes_and_fresh_ones_of_other_hosts_count(location):
    store = Store(location)
    with lease(store, "own"):
        own = Lease.model_validate_json(store.read(lease_name("own")))
        others = {
            "remote": {"host": "elsewhere"},
            "expired": {"host": "elsewhere", "renewed": 0.0},
            "reused-id": {"started": 0.0},
        }
        for name, fields in others.items():
            store.write(lease_name(name), own.model_copy(update=fields).model_dump_json().encode())
        store.write(lease_name("power-cut"), b"")
        assert live_holders(store) == ["own", "remote"]
    assert live_holders(store) == ["remote"]


def test_a_lease_from_another_container_with_this_host_name_is_live(tmp_path):
    """In its own namespace the holder has the id 1, or one that means nothing here."""
    script = "from gistmill.storage import leases, store\n"
    script += (
        f"with leases.lease(store.Store({str(tmp_path)!r}), 'boxed'): print(flush=True); input()"
    )
    boxed = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or subprocess.run([*boxed, "true"], check=False).returncode:
        pytest.skip("this machine allows no namespaces")
    command = [*boxed, sys.executable, "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert live_holders(Store(tmp_path)) == ["boxed"]
        process.communicate(b"\n")


def test_an_outage_is_never_taken_for_a_missing_file(bucket, s3):
    store = Store(bucket)
    store.fs = type(store.fs)(config_kwargs={"retries": {"total_max_attempts": 1}})
    store.fs.retries = 1
    s3.cut()
    try:
        for look in (store.size, store.names, store.read):
            with pytest.raises(Unreachable, match=bucket) as caught:
                look("runs")
            assert is_transient(caught.value)
    finally:
        s3.mend()


@pytest.mark.parametrize("url", ["s3://key:hunter2@mill/a", "s3://mill/a?X-Amz-Signature=hunter2"])
def test_a_url_with_a_secret_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="password or token") as caught:
        Store(url)
    assert "hunter2" not in str(caught.value)
