import os

import pytest

# Nothing in a test may reach beyond this machine, or use the developer's own settings.
for name in [name for name in os.environ if name.startswith(("AWS_", "GISTMILL_", "PREFECT_"))]:
    del os.environ[name]
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="dummy",
    AWS_SECRET_ACCESS_KEY="dummysecret",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_ENDPOINT_URL="http://127.0.0.1:9",
)


@pytest.fixture
def mill(tmp_path):
    from tests.mill import Mill

    return Mill(tmp_path / "store")


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in the test's thread, so it must not outlast its module."""
    from tests.web import pages

    if pages.CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with pages.chromium() as browser:
        yield browser


@pytest.fixture
def moto(monkeypatch):
    """An S3 server with the bucket `desk`. It refuses what one of `moto.refusals` is true for."""
    from s3fs import S3FileSystem

    from tests.flows.s3 import start_moto

    refusals = []
    port = start_moto(lambda *request: any(refuses(*request) for refuses in refusals))
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
    S3FileSystem.clear_instance_cache()
    fs = S3FileSystem(use_listings_cache=False)
    fs.refusals = refusals
    fs.mkdir("desk")
    yield fs
    refusals.clear()
    for bucket in {"desk", "outbox"}.intersection(fs.ls("")):
        fs.rm(bucket, recursive=True)
    S3FileSystem.clear_instance_cache()
