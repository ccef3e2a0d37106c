"""Where Prefect keeps its files."""

import os
import tempfile
from pathlib import Path

from gistmill.private_folder import private_folder


def ensure_prefect_home() -> None:
    """Move Prefect's home to a temporary folder if it cannot be written.

    Call this before importing Prefect, which reads the variables then.
    """
    try:
        Path.home()
    except RuntimeError:  # a user id with no account, for whom Prefect cannot even be imported
        os.environ["HOME"] = str(private_folder())
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser().absolute()
    if _is_writable(home):
        return
    profiles = home / "profiles.toml"
    if os.access(profiles, os.R_OK):  # they may name the user's server
        os.environ.setdefault("PREFECT_PROFILES_PATH", str(profiles))
    folder = private_folder() / "prefect"
    folder.mkdir(exist_ok=True)
    os.environ["PREFECT_HOME"] = str(folder)


def _is_writable(folder: Path) -> bool:
    """Try it, but leave no folder: Dask workers come here too, and never use Prefect."""
    try:
        nearest = next(own for own in (folder, *folder.parents) if os.path.lexists(own))
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError:
        return False
    return True
