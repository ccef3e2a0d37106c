"""Write a small store and saved estimators with a released gistmill, for the upgrade tests.

    PYTHONPATH=RELEASE/src:. python scripts/write_fixture.py tests/upgrades/format-1.zip

The store and its inputs lie on a throwaway S3 server, so that they name no real path. The archive
has that bucket under `bucket/`, what the release exported under `tables/`, and `estimators/`.
"""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import s3fs

import gistmill
from gistmill.results.snapshot import NAMES
from tests.flows.s3 import start_moto
from tests.mill import stories, story

THEMES = ("sport", "cooking", "astronomy")
STORE, INBOX = "s3://desk/store", "s3://desk/inbox"


def table(rows: list[dict[str, str]]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def start(*arguments: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "gistmill", *arguments, "--store", STORE]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def finish(process: subprocess.Popen[bytes], status: int = 0) -> bytes:
    output, _ = process.communicate()
    assert process.returncode == status, process.args
    return output


def write_store(fs: s3fs.S3FileSystem) -> None:
    """Snapshot 1 is delivered, 2 is not, and a third run is stopped while it works."""
    fs.mkdir("desk")
    fs.mkdir("outbox")
    rows = [row | {"state": "open"} for row in stories(60, THEMES)]
    fs.pipe(f"{INBOX}/monday.csv", table(rows))
    fs.pipe(f"{INBOX}/feed.csv", table(stories(2, THEMES, start=100)))
    fs.pipe(f"{INBOX}/notes/comet.txt", story("astronomy", 200).encode())
    fs.pipe(f"{INBOX}/notes/матч.txt", "Сборная выиграла футбольный матч на стадионе.".encode())
    fs.pipe(f"{INBOX}/notes/比赛.txt", "足球比赛在北京举行。球队赢得了冠军。".encode())
    fs.pipe(f"{INBOX}/scan.pdf", b"%PDF-1.4 and nothing more")
    fs.pipe("desk/examples.csv", table(stories(30, THEMES, start=600, labelled=True)))
    fs.pipe("desk/fixes.csv", table([{"id": "4", "label": "sport", "correct": "yes"}]))
    labels = ["--examples=s3://desk/examples.csv", "--corrections=s3://desk/fixes.csv"]
    settings = ["--set=run.partition_characters=12000", "--set=run.retries=0"]
    finish(start("run", INBOX, *labels, "--filter=sport", "--output=s3://outbox/new", *settings))
    finish(start("search", "comet", "--save=comets"))

    fs.rm("outbox", recursive=True)
    rows[1] = rows[1] | {"state": "closed"}
    fs.pipe(f"{INBOX}/tuesday.csv", table([*rows[:40], rows[0] | stories(1, THEMES, 60)[0]]))
    fs.pipe(f"{INBOX}/feed.csv", table(stories(2, THEMES, start=102)))
    fs.pipe(f"{INBOX}/notes/comet.txt", story("astronomy", 201).encode())
    finish(start("run"), status=1)

    fs.pipe(f"{INBOX}/late.txt", story("cooking", 300).encode())
    read = len(fs.ls(f"{STORE}/objects/ingest"))
    stopped = start("run")
    while len(fs.ls(f"{STORE}/objects/ingest")) == read:
        time.sleep(0.02)
    stopped.send_signal(signal.SIGINT)
    finish(stopped, status=130)


def write_estimators(archive: zipfile.ZipFile, scratch: Path) -> None:
    rows = stories(30, THEMES, labelled=True)
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
    methods = ("auto", "knn", "ngram", "signature", "lsa-svm", "ehfs-lstm")
    counts = [[text.count(word) for word in ("goal", "oil", "comet")] for text in texts]
    fitted = {
        **{own: gistmill.TextClassifier(method=own).fit(texts, labels) for own in methods},
        "filter": gistmill.TextFilter().fit(texts, [label == "sport" for label in labels]),
        "phrases": gistmill.PhraseExtractor().fit(texts),
        "selector": gistmill.EHFSSelector().fit(texts, labels),
        "signatures": gistmill.SemanticSignature(clusters=3).fit(texts),
        "topics": gistmill.GibbsLDA(3, random_state=0).fit(counts),
    }
    for name, estimator in fitted.items():
        estimator.save(scratch / name)
        archive.write(scratch / name, f"estimators/{type(estimator).__name__}/{name}.parquet")
    predicted = {own: fitted[own].predict(texts).tolist() for own in methods}
    archive.writestr("estimators/predicted.json", json.dumps(predicted))


def main(path: str) -> None:
    scratch = tempfile.TemporaryDirectory()
    os.environ |= {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{start_moto()}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummysecret",
        "AWS_EC2_METADATA_DISABLED": "true",
        "PREFECT_HOME": scratch.name,
    }
    fs = s3fs.S3FileSystem(use_listings_cache=False)
    with scratch, zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as archive:
        write_store(fs)
        for name in fs.find("desk"):
            archive.writestr(name.replace("desk", "bucket", 1), fs.cat_file(name))
        for name in NAMES:
            archive.writestr(f"tables/{name}.jsonl", finish(start("export", name)))
        write_estimators(archive, Path(scratch.name))


if __name__ == "__main__":
    main(sys.argv[1])
