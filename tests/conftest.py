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
    from tests.report import pages

    if pages.CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with pages.chromium() as browser:
        yield browser
