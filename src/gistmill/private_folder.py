"""A folder to write in for a user who has no writable home."""

import atexit
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def private_folder() -> Path:
    """Return a temporary folder that only this user can open: what is kept there is unpickled.

    It is the same for all the user's processes, unless somebody else has taken its name.
    """
    # Not `tempfile.gettempdir()`, which a local cluster points at a folder that ends with the run.
    folder = Path(os.environ.get("TMPDIR") or "/tmp", f"gistmill-{os.geteuid()}").absolute()
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        is_own = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
        if is_own and not found.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            return folder
    folder = Path(tempfile.mkdtemp(prefix="gistmill-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
