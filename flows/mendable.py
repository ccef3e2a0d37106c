"""Which errors are shown as one line. Any other is a fault in gistmill, and has its traceback."""

from gistmill.errors import GistmillError
from gistmill.storage.locations import is_network_error


def is_mendable(error: BaseException) -> bool:
    return isinstance(error, GistmillError | OSError) or is_network_error(error)
