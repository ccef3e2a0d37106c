"""An S3 server for the tests, behind a relay that can be cut."""

import logging
import shutil
import socket
import threading
from contextlib import suppress

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.flows.rig import free_ports, until

BUCKET = "mill"


def start_s3(rig, folder):
    """Return the port of a server with one bucket: SeaweedFS if it is installed, or else moto."""
    port = _seaweed(rig, folder) if shutil.which("weed") else start_moto()
    once = Config(retries={"total_max_attempts": 1})
    client = boto3.client("s3", endpoint_url=f"http://127.0.0.1:{port}", config=once)

    def takes_objects():
        with suppress(BotoCoreError, ClientError):
            client.create_bucket(Bucket=BUCKET)
        with suppress(BotoCoreError, ClientError):
            return client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready")

    until(takes_objects, "the S3 server")
    return port


def _seaweed(rig, folder):
    names = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    rig.start(
        *("weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-s3.port.iceberg=0"),
        *("-master.volumeSizeLimitMB=256", "-volume.max=40"),
        *(f"-{name}={port}" for name, port in ports.items()),
    )
    return ports["s3.port"]


def start_moto(refuses=lambda method, path: False):
    from moto.server import create_backend_app
    from werkzeug.serving import make_server

    app, lock = create_backend_app("s3"), threading.Lock()

    def one_at_a_time(environ, respond):
        """S3 decides a conditional write atomically, and moto's threads do not."""
        if refuses(environ["REQUEST_METHOD"], environ["PATH_INFO"]):
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
            respond("403 Forbidden", [("Content-Type", "application/xml")])
            return [b"<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"]
        with lock:
            return app(environ, respond)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, one_at_a_time, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.port


class Relay:
    """Passes connections on to a port. While it is cut, it drops them all."""

    def __init__(self, target):
        self._target, self._open, self._cut = target, set(), False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._cut = True
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._cut = False

    def _accept(self):
        while True:
            client, _ = self._listener.accept()
            if self._cut:
                client.close()
                continue
            server = socket.create_connection(("127.0.0.1", self._target))
            for source, sink in ((client, server), (server, client)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._pass, args=(source, sink), daemon=True).start()

    def _pass(self, source, sink):
        self._open.add(source)
        with source, suppress(OSError):
            while chunk := source.recv(1 << 16):
                sink.sendall(chunk)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        self._open.discard(source)


def move(fs, old, new):
    for path in fs.find(old):
        fs.pipe(new + path.removeprefix(old), fs.cat_file(path))
        fs.rm_file(path)
