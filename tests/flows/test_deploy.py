"""The files in `deploy/` are read, not run: that takes a Docker engine."""

import re
import shlex
import shutil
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


def test_the_image_copies_files_that_exist_and_pins_its_dependencies():
    dockerfile = (ROOT / "deploy/Dockerfile").read_text()
    copies = re.findall(r"^COPY (?!--from)(.*)", dockerfile, re.MULTILINE)
    sources = {source for copy in copies for source in shlex.split(copy)[:-1]}
    kept = re.findall(
        r"^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text(), re.MULTILINE
    )
    assert sources == set(kept)
    assert [source for source in sources if not (ROOT / source).exists()] == []
    links = {path.name for path in (ROOT / "src/gistmill").iterdir() if path.is_symlink()}
    assert links <= sources
    assert "--constraint constraints.txt" in dockerfile
    assert "\nUSER gistmill\n" in dockerfile


def test_compose_publishes_on_loopback_and_has_no_default_secret(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert ports == ["127.0.0.1:4200:4200", "127.0.0.1:8333:8333"]
    secrets = [
        value
        for service in services.values()
        for name, value in service.get("environment", {}).items()
        if re.search("SECRET|PASSWORD", name)
    ]
    assert secrets
    assert all(re.fullmatch(r"\$\{\w+:\?.*\}", value) for value in secrets)


def test_compose_gives_seaweedfs_no_network_and_relays_only_its_s3_socket(services):
    server, relay = services["seaweedfs"], services["s3"]
    listener, target = relay["command"]
    assert server["network_mode"] == "none"
    assert listener.startswith("TCP-LISTEN:8333,")
    assert target.replace("UNIX-CONNECT:", "-s3.localSocket=") in server["command"]
    assert relay["volumes"] == [f"{volume}:ro" for volume in server["volumes"]]


@pytest.mark.skipif(not shutil.which("weed"), reason="SeaweedFS is not installed")
def test_the_relayed_socket_asks_for_credentials(services):
    parts = ("s3", "master", "volume", "filer")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = [f"-{name}={port}" for name, port in zip(names, free_ports(len(names)), strict=True)]
    # A socket's path must be shorter than pytest's folders are.
    with tempfile.TemporaryDirectory() as data, closing(Rig(Path(data), data)) as rig:
        command = [word.replace("/data", data) for word in services["seaweedfs"]["command"]]
        server = rig.start("weed", *command, *ports, **services["seaweedfs"]["environment"])
        with httpx.Client(transport=httpx.HTTPTransport(uds=f"{data}/s3.sock")) as client:

            def reply():
                with suppress(httpx.TransportError):
                    return client.put("http://localhost/bucket")

            assert server.await_that(reply).status_code == httpx.codes.FORBIDDEN


def test_compose_gives_commands_only_options_that_they_have(services):
    commands = {
        "serve": typer.main.get_command(app).commands["serve"],
        "scheduler": dask_scheduler.main,
        "worker": dask_worker.main,
    }
    for name, command in commands.items():
        known = {flag for own in command.params for flag in own.opts + own.secondary_opts}
        given = {word.split("=")[0] for word in services[name]["command"] if word.startswith("--")}
        assert given <= known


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
    assert load_settings(None, parameters["settings"]).run.workers == 2
