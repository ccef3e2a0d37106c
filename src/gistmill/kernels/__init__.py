"""The one way to compile a function with numba."""

from collections.abc import Callable
from typing import Any, cast

import numba

from gistmill.kernels.cache import KernelCache


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use, cache the machine code, and release the GIL while it runs."""
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = KernelCache(compiled)  # where `cache=True` would put numba's own
    return cast(Function, compiled)
