import signal
from functools import partial

import psutil
import pytest

from gistmill.runs.attempts import waiting_runs
from gistmill.storage.runs import recent_runs, remembered_job
from gistmill.storage.snapshots import snapshots
from gistmill.storage.store import Store
from tests.flows.job import NEVER, ids, last_run, tables, tasks_in
from tests.flows.rig import PATIENCE
from tests.mill import stories, write_csv

EVERY_THREE_SECONDS = "* * * * * */3"
ODD_NAME = "R&D <50%> #1?\n研究"
MARKUP = "<img src=x onerror=alert(1)> **bold** [link](x) | `code`"


@pytest.fixture
def page(browser, prefect):
    """A page in Chromium that can load only what the shared Prefect server has."""
    with browser.new_page(viewport={"width": 1400, "height": 1000}) as page:
        page.set_default_timeout(1000 * PATIENCE)
        page.route(lambda url: not url.startswith(f"{prefect.ui}/"), lambda route: route.abort())
        yield page


def test_a_schedule_publishes_new_files_without_overlap_and_outlasts_crashes(serve, rig, tmp_path):
    store = Store(tmp_path / "gistmill-store")
    own_server = {"PREFECT_API_URL": None, "PREFECT_HOME": tmp_path / "prefect"}
    write_csv(tmp_path / "in" / "monday.csv", stories(12))
    held = rig.trap("snapshots/000001.json")
    process, prefect = serve("in", "--cron", EVERY_THREE_SECONDS, **own_server)
    flow = psutil.Process(held.catch(process))
    waiting = prefect.start_run(prefect.deployment(store))
    cancelled = {"state": {"type": {"any_": ["CANCELLED"]}}}
    count = partial(prefect.post, "/flow_runs/count", flow_runs=cancelled)
    before = count()
    process.await_that(lambda: count() >= before + 2)
    assert prefect.state(waiting) in ("Scheduled", "Late")
    first, served = recent_runs(store)
    assert (first.state, served.state) == ("running", "served")

    flow.kill()
    process.await_that(lambda: snapshots(store) == [1])
    assert ids(store.url) == list(range(12))
    assert prefect.state(first.flow_run) == "Crashed"
    assert process.await_that(lambda: prefect.state(waiting) == "Completed")

    # As in a power cut, the run ends together with its server, and still holds the one slot.
    held = rig.trap("snapshots/000002.json")
    write_csv(tmp_path / "tuesday.csv", stories(2, start=12)).rename(tmp_path / "in/tuesday.csv")
    held.catch(process)
    process.stop()
    process, prefect = serve("in", "--cron", EVERY_THREE_SECONDS, **own_server)
    process.await_that(lambda: snapshots(store) == [1, 2])
    assert ids(store.url) == list(range(14))
    assert process.expect(r"snapshot 2: (\d+) added") == "2"

    process.send(signal.SIGINT)
    process.finish()
    assert process.leaves_nothing()
    assert rig.network("blocked") == []


def test_custom_runs_wait_their_turn_and_leave_the_schedule_as_it_was(serve, rig, table, tmp_path):
    store, option = Store(tmp_path / ODD_NAME), f"--store={ODD_NAME}"
    held = rig.trap("snapshots/000001.json")
    process, prefect = serve(table, option, NEVER)
    deployment = process.await_that(lambda: prefect.deployment(store))
    job, parameters = remembered_job(store), deployment["parameters"]
    assert job.inputs == (table.as_uri(),)

    other = write_csv(tmp_path / "other.csv", stories(12, start=100))
    settings = parameters["settings"] | {"topics.count": 3}
    first = prefect.start_run(deployment, inputs=[str(other)], settings=settings)
    held.catch(process)
    second = prefect.start_run(deployment, inputs=[str(other)], settings=settings)
    polled = prefect.deployment(store)["last_polled"]
    process.await_that(lambda: prefect.deployment(store)["last_polled"] != polled)
    held.remove()
    process.await_that(lambda: prefect.has_ended(second))
    assert [prefect.state(first), prefect.state(second)] == ["Completed", "Completed"]
    assert remembered_job(store) == job

    process.send(signal.SIGTERM)
    process.finish()
    process, prefect = serve(option, NEVER)
    earlier = deployment["schedules"][0]["id"]
    process.await_that(lambda: prefect.deployment(store)["schedules"][0]["id"] != earlier)
    assert prefect.deployment(store)["parameters"] == parameters


def test_an_empty_inbox_is_waited_on_also_after_a_run_on_another_input(serve, table, tmp_path):
    store = Store(tmp_path / "gistmill-store")
    (tmp_path / "in").mkdir()
    process, prefect = serve("in", NEVER)
    deployment = process.await_that(lambda: prefect.deployment(store))
    runs = [prefect.start_run(deployment, **own) for own in ({}, {"inputs": [str(table)]}, {})]
    process.await_that(lambda: all(map(prefect.has_ended, runs)))
    assert [prefect.state(run) for run in runs] == ["Completed"] * 3
    assert "waiting for files" in process.output and snapshots(store) == [1]


def test_a_run_that_fails_while_planning_is_one_line_and_in_status(serve, rig, table, tmp_path):
    store, config = Store(tmp_path / "gistmill-store"), tmp_path / "gistmill.toml"
    config.write_text("")
    process, prefect = serve(table, NEVER)
    deployment = process.await_that(lambda: prefect.deployment(store))
    job = remembered_job(store)

    wrong = prefect.start_run(deployment, store="elsewhere", settings={"topics.cuont": 3})
    config.write_text("[topics")
    broken = prefect.start_run(deployment)
    process.expect("(is not valid TOML)")
    process.await_that(lambda: len(process.family()) <= 2)  # `serve`, and Python's resource tracker
    assert [prefect.state(wrong), prefect.state(broken)] == ["Failed", "Failed"]
    _, first, second = process.output.splitlines()
    assert first.endswith("Error: topics.cuont is not a setting. Did you mean topics.count?")
    assert f"Error: {config} is not valid TOML" in second
    assert not (tmp_path / "elsewhere").exists()

    config.write_text("")
    rig.gistmill("run", "absent.csv").finish(1)  # as from cron
    status = rig.gistmill("status").finish()
    newer, older = (line for line in status.splitlines() if " refused " in line)
    assert "absent.csv" in newer
    assert "is not valid TOML" in older
    assert (remembered_job(store), waiting_runs(store)) == (job, [])


def test_retry_in_the_ui_computes_only_what_failed(serve, rig, page, table, clean, tmp_path):
    store = tmp_path / "gistmill-store"
    trap = rig.trap("objects/phrases/*.json", "fail")
    process, prefect = serve(table, NEVER, "--set=run.retries=0")
    flow_run = prefect.start_run(process.await_that(lambda: prefect.deployment(Store(store))))
    process.await_that(lambda: prefect.state(flow_run) == "Failed")
    (failed,) = tasks_in("Failed", last_run(store))

    trap.remove()
    page.goto(f"{prefect.ui}/runs/flow-run/{flow_run}")
    page.get_by_role("button", name="Open menu").click()
    page.get_by_role("menuitem", name="Retry").click()
    page.get_by_role("button", name="Retry").click()
    page.get_by_text("Retry Flow Run").wait_for(state="hidden")
    page.close()  # it keeps a core busy with drawing
    process.await_that(lambda: prefect.state(flow_run) == "Completed")
    computed = {name for name in tasks_in("Completed", last_run(store)) if name[-1].isdigit()}
    assert computed == {failed, failed.replace("phrases", "publish")}
    assert tables(store) == clean.tables

    process.send(signal.SIGTERM)
    process.finish()
    assert process.leaves_nothing()


def test_users_text_stays_text_in_the_ui(run, page, prefect, table, tmp_path):
    run(table, f"--set=topics.names.0={MARKUP}").finish()
    artifacts = prefect.artifacts(last_run(tmp_path / "gistmill-store").flow_run)
    (topics,) = (own["id"] for own in artifacts if own["key"] == "gistmill-topics")
    page.goto(f"{prefect.ui}/artifacts/artifact/{topics}")
    cell = page.get_by_role("cell").filter(has_text="onerror")
    assert cell.inner_text() == MARKUP
    assert cell.locator("*").count() == 0
