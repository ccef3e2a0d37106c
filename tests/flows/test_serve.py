import signal

import psutil
import pytest

from gistmill.storage.runs import recent_runs
from gistmill.storage.snapshots import snapshots
from gistmill.storage.store import Store
from tests.flows.job import OPTIONS, Prefect, ids, last_run, tables, tasks_in
from tests.flows.rig import PATIENCE
from tests.mill import stories, write_csv

EVERY_THREE_SECONDS = "* * * * * */3"
MARKUP = "<img src=x onerror=alert(1)> **bold** [link](x) | `code`"


@pytest.fixture
def serve(rig, cluster):
    def start(*arguments, **environment):
        shared = f"--scheduler={cluster.scheduler.address}"
        arguments = ("serve", *OPTIONS, shared, "--port=0", *arguments)
        process = rig.gistmill(*arguments, PREFECT_RUNNER_POLL_FREQUENCY=1, **environment)
        return process, Prefect(process.expect(r"Prefect UI: (\S+)\n"))

    return start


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
    cancelled = {"state": {"type": {"any_": ["CANCELLED"]}}}
    process.await_that(lambda: prefect.post("/flow_runs/count", flow_runs=cancelled))
    (first,) = recent_runs(store)

    flow.kill()
    process.await_that(lambda: snapshots(store) == [1])
    assert ids(store.url) == list(range(12))
    assert prefect.state(first.flow_run) == "Crashed"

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


def test_retry_in_the_ui_computes_only_what_failed(serve, rig, page, table, clean, tmp_path):
    store = tmp_path / "gistmill-store"
    trap = rig.trap("objects/phrases/*.json", "fail")
    process, prefect = serve(table, "--cron=0 0 29 2 *", "--set=run.retries=0")
    (deployment,) = process.await_that(lambda: prefect.post("/deployments/filter"))
    flow_run = prefect.post(f"/deployments/{deployment['id']}/create_flow_run")["id"]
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
