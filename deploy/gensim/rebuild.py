"""A build backend that compiles gensim from its own published files.

The C in its source release comes from a Cython that predates Python 3.12. Its wheel for 3.13 holds
the same modules' C from a newer one, which takes their place.
"""

import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = tomllib.loads(Path("pyproject.toml").read_text())["project"]["version"]
LAST_WHEEL = "--only-binary=gensim", "--python-version=3.13", "--platform=manylinux_2_28_x86_64"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with TemporaryDirectory() as folder:
        source = Path(folder, f"gensim-{VERSION}")
        for form in (["--no-binary=gensim"], LAST_WHEEL):
            _pip("download", f"gensim=={VERSION}", f"--dest={folder}", *form)
        with tarfile.open(f"{source}.tar.gz") as archive:
            archive.extractall(folder)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(source, [n for n in wheel.namelist() if n.endswith((".c", ".cpp"))])
        _pip("wheel", str(source), f"--wheel-dir={wheel_directory}")
    return next(Path(wheel_directory).glob("gensim-*.whl")).name


def _pip(*arguments: str) -> None:
    command = [sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation"]
    subprocess.run(command, check=True)
