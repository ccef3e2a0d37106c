"""Inputs and outputs on S3, with only some rights."""

from tests.mill import counts, story


def test_an_object_that_is_denied_or_archived_fails_alone_until_it_can_be_read(mill, moto):
    for name in ("open", "denied", "a::b"):
        moto.pipe(f"desk/in/{name}.txt", story("sport", name).encode())
    moto.pipe_file("desk/in/archived.txt", story("sport", 0).encode(), StorageClass="GLACIER")
    moto.refusals.append(lambda method, path: path.endswith("denied.txt"))
    first = mill.run("s3://desk/in")
    statuses = {row["id"]: row["status"] for row in mill.rows("documents")}
    assert statuses == {
        "open.txt": "ok",
        "a::b.txt": "ok",
        "denied.txt": "failed",
        "archived.txt": "failed",
    }
    assert mill.run().snapshot == first.snapshot
    moto.refusals.clear()
    assert counts(mill.run()) == (0, 1, 3, 0)


def test_delivery_needs_only_the_right_to_write(mill, moto, tmp_path):
    moto.mkdir("outbox")
    moto.refusals.append(
        lambda method, path: path.startswith("/outbox") and method not in ("PUT", "POST")
    )
    (tmp_path / "a.txt").write_text(story("sport", 1))
    manifest = mill.run(tmp_path / "a.txt", output="s3://outbox/new")
    moto.refusals.clear()
    assert moto.find("outbox") == [f"outbox/new/{manifest.delivery}.jsonl"]
