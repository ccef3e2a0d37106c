"""The kernel cache follows the code. Each `run` is a new process, as after an upgrade."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gistmill

SOURCES = {
    "toy_constants.py": "OFFSET = 100\n",
    "toy_types.py": """
from typing import NamedTuple

class Pair(NamedTuple):
    left: int
    right: int
""",
    "toy_inner.py": """
from gistmill.kernels import kernel

@kernel
def inner():
    return 10
""",
    "toy.py": """
from gistmill import toy_inner
from gistmill.kernels import kernel
from gistmill.kernels.lanes import last, splat
from gistmill.toy_constants import OFFSET
from gistmill.toy_types import Pair

@kernel
def with_lanes():
    return last(splat(3) + splat(2))

@kernel
def with_constant():
    return OFFSET

@kernel
def with_kernel():
    return toy_inner.inner()

@kernel
def with_tuple(pair: Pair):
    return pair.left
""",
}
PROGRAM = """
from gistmill import toy
{after_import}
calls = {{name: () for name in vars(toy) if name.startswith("with_")}}
calls["with_tuple"] = [toy.Pair(left=1, right=2)]
print([int(getattr(toy, name)(*arguments)) for name, arguments in calls.items()])
print(sum(len(getattr(toy, name).stats.cache_misses) for name in calls))
"""
RESULTS = [5, 100, 10, 1]


class Install:
    """A copy of the package's top modules, with a few small kernels."""

    def __init__(self, folder):
        self.folder, self.package = folder, folder / "gistmill"
        self.package.mkdir()
        for source in Path(gistmill.__file__).parent.glob("*.py"):
            shutil.copy(source, self.package)
        kernels, compiled = source.with_name("kernels"), shutil.ignore_patterns("__pycache__")
        shutil.copytree(kernels, self.package / "kernels", ignore=compiled)
        for name, text in SOURCES.items():
            (self.package / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.package / name).read_text()
        assert old in text
        (self.package / name).write_text(text.replace(old, new))

    def run(self, before="", after_import="", **variables):
        """Return the kernels' results, and how many of them had to be compiled."""
        ours = ("NUMBA_", "XDG_")
        environment = {name: own for name, own in os.environ.items() if not name.startswith(ours)}
        environment |= {"PYTHONPATH": self.folder, "TMPDIR": self.folder, **variables}
        program = before + PROGRAM.format(after_import=after_import)
        output = subprocess.check_output([sys.executable, "-Bc", program], env=environment)
        return tuple(map(eval, output.splitlines()))

    def cached(self):
        return sorted(self.folder.rglob("*.nb[ic]"))


@pytest.fixture
def install(tmp_path):
    return Install(tmp_path)


def test_kernels_follow_all_that_they_compile_in_and_nothing_else(install):
    assert install.run() == (RESULTS, 4)
    files = install.cached()
    install.edit("errors.py", "one line", "a line")
    install.edit("toy_constants.py", "OFFSET", "UNUSED = 1\nOFFSET")
    assert install.run() == (RESULTS, 0)

    install.edit("kernels/lanes.py", 'operator.add, "fadd"', 'operator.add, "fmul"')
    install.edit("toy_constants.py", "100", "200")
    install.edit("toy_inner.py", "10", "20")
    install.edit("toy_types.py", "left: int\n    right", "right: int\n    left")
    assert install.run() == ([6, 200, 20, 1], 4)
    assert len(install.cached()) == len(files)
    assert install.run(before="import numba; numba.__version__ += '.1'")[1] == 4


def test_a_process_that_outlives_an_upgrade_leaves_no_old_code_for_the_new(install):
    upgrade = f"""
import pathlib
lanes = pathlib.Path({str(install.package / "kernels/lanes.py")!r})
lanes.write_text(lanes.read_text().replace('"fadd")', '"fmul")'))
"""
    assert install.run(after_import=upgrade)[0][0] == 5
    assert install.run() == ([6, *RESULTS[1:]], 1)


def test_numba_cache_dir_is_used_and_loses_the_kernels_that_are_gone(install):
    chosen = install.folder / "chosen"
    install.run(NUMBA_CACHE_DIR=chosen)
    (install.package / "toy_inner.py").rename(install.package / "toy_moved.py")
    install.edit("toy.py", "toy_inner", "toy_moved")
    install.edit("toy.py", "with_constant", "with_offset")
    install.run(NUMBA_CACHE_DIR=chosen)
    assert all(file.is_relative_to(chosen) for file in install.cached())
    kernels = [file.name.partition("-")[0] for file in install.cached() if file.suffix == ".nbi"]
    own = [f"toy.with_{name}" for name in ("kernel", "lanes", "offset", "tuple")]
    assert kernels == [*own, "toy_moved.inner"]


def test_a_read_only_install_with_no_home_keeps_its_kernels_in_a_private_folder(install):
    (install.package / "__pycache__").touch()  # which stops root too
    assert install.run(HOME=os.devnull) == (RESULTS, 4)
    assert install.run(HOME=os.devnull) == (RESULTS, 0)
    private = install.folder / f"gistmill-{os.geteuid()}"
    assert private.stat().st_mode & 0o777 == 0o700
    assert all(file.is_relative_to(private) for file in install.cached())

    private.chmod(0o777)  # now anybody may have put files there
    assert install.run(HOME=os.devnull) == (RESULTS, 4)


def test_kernels_run_where_nothing_can_be_written(install):
    (install.package / "__pycache__").touch()
    nowhere = "import tempfile; tempfile.tempdir = '/dev/null'"
    assert install.run(before=nowhere, HOME=os.devnull, TMPDIR=os.devnull) == (RESULTS, 4)
