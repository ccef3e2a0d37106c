"""The demo's job: news stories that gensim ships, and the project's own examples."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from gistmill.errors import StoreError
from gistmill.runs.jobs import Request
from gistmill.storage.runs import remembered_job
from gistmill.storage.store import Store

_CORPUS = "gensim/test/test_data/lee_background.cor"
_STORIES = "gistmill-demo-news.jsonl"
_SETTINGS = {"classify.method": "all", "filter.labels": ["sport"], "topics.count": 12}


def demo_request(location: str, settings: dict[str, Any]) -> Request:
    """Write the stories as a table beside the store's own files, and return the job on them."""
    store = Store(location)
    stories = f"{store.url}/{_STORIES}"
    if remembered_job(store).inputs not in ((), (stories,)):
        raise StoreError(f"{store} holds your own documents. Give the demo another --store.")
    if store.size(_STORIES) is None:
        lines = distribution("gensim").locate_file(_CORPUS).read_text().splitlines()
        rows = ({"id": str(number), "text": line.strip()} for number, line in enumerate(lines, 1))
        store.write(_STORIES, "\n".join(map(json.dumps, rows)).encode())
    examples = str(Path(__file__).with_name("demo_examples.csv"))
    return Request(inputs=[stories], examples=[examples], settings=_SETTINGS | settings)
