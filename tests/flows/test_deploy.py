"""The files in `deploy/` are read, not run: that takes a Docker engine."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
import typer
import yaml
from distributed.cli import dask_scheduler, dask_worker

from gistmill.cli.app import app
from gistmill.configuration import load_settings
from gistmill.flows import pipeline
from tests.flows.rig import Rig, free_ports

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def services():
    return yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]


def test_what_the_image_copies_is_enough_to_import_the_flow(tmp_path):
    copies = re.findall(r"^COPY (?!--from)(.*)", (ROOT / "deploy/Dockerfile").read_text(), re.M)
    admitted = re.findall(r"^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text(), re.M)
    for *sources, target in map(shlex.split, copies):
        for source in sources:
            assert source in admitted
            if (ROOT / source).is_dir():
                compiled = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / source, tmp_path / target, symlinks=True, ignore=compiled)
            else:
                shutil.copy(ROOT / source, tmp_path / target)
    program = "import gistmill.flows.stages as own; print(own.__file__)"
    found = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "src")
    assert Path(found.decode().strip()).resolve().is_relative_to(tmp_path)


def test_compose_exposes_nothing_beyond_loopback_and_has_no_default_secret(services):
    assert services["seaweedfs"]["network_mode"] == "none"  # its gRPC ports ask for no credentials
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert {port.rsplit(":", 2)[0] for port in ports} == {"127.0.0.1"}
    secrets = [
        value
        for service in services.values()
        for name, value in service.get("environment", {}).items()
        if re.search("SECRET|PASSWORD", name)
    ]
    assert secrets
    assert all(re.fullmatch(r"\$\{\w+:\?.*\}", value) for value in secrets)


@pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")
def test_the_relayed_socket_asks_for_credentials(services):
    parts = ("s3", "master", "volume", "filer")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = [f"-{name}={port}" for name, port in zip(names, free_ports(len(names)), strict=True)]
    # A socket's path must be shorter than pytest's folders are.
    with tempfile.TemporaryDirectory() as data, closing(Rig(Path(data), data)) as rig:
        command = [word.replace("/data", data) for word in services["seaweedfs"]["command"]]
        server = rig.start("weed", *command, *ports, **services["seaweedfs"]["environment"])
        relayed = services["s3"]["command"][-1].replace("UNIX-CONNECT:/data", data)
        with httpx.Client(transport=httpx.HTTPTransport(uds=relayed)) as client:

            def reply():
                with suppress(httpx.TransportError):
                    return client.put("http://localhost/bucket")

            assert server.await_that(reply).status_code == httpx.codes.FORBIDDEN


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("serve", typer.main.get_command(app).commands["serve"]),
        ("scheduler", dask_scheduler.main),
        ("worker", dask_worker.main),
    ],
)
def test_composes_commands_parse(name, command, services):
    _, _, *arguments = services[name]["command"]
    given = command.make_context(name, arguments).params
    # Dask takes options that it does not know for those of a preloaded module.
    assert not given.get("preload_argv")


def test_compose_sets_only_settings_that_prefect_has(services):
    from prefect.settings import Settings
    from prefect.settings.legacy import _get_valid_setting_names

    names = {name for service in services.values() for name in service.get("environment", {})}
    assert {name for name in names if name.startswith("PREFECT_")} <= _get_valid_setting_names(
        Settings
    )


def test_the_work_pool_deployment_names_the_flow_and_its_parameters():
    from prefect.flows import load_flow_from_entrypoint

    (deployment,) = yaml.safe_load((ROOT / "deploy/prefect.yaml").read_text())["deployments"]
    assert load_flow_from_entrypoint(deployment["entrypoint"]) is pipeline
    parameters = deployment["parameters"]
    assert parameters.keys() <= pipeline.parameters.properties.keys()
    assert pipeline.validate_parameters(parameters).items() >= parameters.items()
    assert load_settings(None, parameters["settings"]) != load_settings(None, {})
