"""Awkward documents, large snapshots made from small ones, and a report open in Chromium."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from gistmill.results.snapshot import Snapshot
from gistmill.storage.manifest import Tally
from gistmill.storage.schemas import BY_DOCUMENT

MARKUP = "</script><script>alert(1)</script><!--<img src=x>"
ARRIVALS = [
    {"id": "markup", "title": MARKUP, "text": f"{MARKUP} The goal keeper missed the penalty kick."},
    {"id": "formula", "title": "=1+1", "text": "The league title came after a football match."},
    {"id": "astral", "text": "😀😀😀 𠀀 Wind turbines stand beside solar panels on the hill."},
    {"id": "zh", "title": "机器学习", "text": "机器学习改变了医疗。机器学习需要数据。"},
    {"id": "ru", "title": "Ёлки", "text": "Учёные говорили о нейронных сетях и о новой выставке."},
    {"id": "blank", "text": "the of"},
]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def repeated(snapshot, documents):
    """Return the snapshot with its partitions repeated until it has this many documents."""
    manifest = snapshot.manifest
    times = -(-documents // manifest.documents.count)
    partitions = manifest.documents.partitions * times
    size = {"partitions": partitions}
    changed = {
        "documents": manifest.documents.model_copy(update=size),
        "tables": manifest.tables | {name: manifest.tables[name] * times for name in BY_DOCUMENT},
        "tally": Tally.total(own.tally for own in partitions),
    }
    return Snapshot(snapshot.store, manifest.model_copy(update=changed))


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def opened(browser, path, **options):
    """Yield the page. It must make no request, log nothing, throw nothing and show no alert."""
    page, trouble = browser.new_page(offline=True, **options), []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert not trouble, trouble
