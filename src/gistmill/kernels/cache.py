"""Keeps a kernel's machine code on disk, in files that are named by the kernel's version."""

import inspect
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from numba.core import caching
from numba.core.runtime import rtsys

from gistmill.kernels.version import kernel_version, note_sources
from gistmill.private_folder import private_folder

_PYTHON = f"py{sys.version_info.major}{sys.version_info.minor}{sys.abiflags}"


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Touches no folder before the kernel's first call. A kernel that cannot be kept still runs."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        note_sources(kernel.py_func)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            return self._files.load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._files.save_overload(signature, compiled)
            self._delete_stale()

    @cached_property
    def _files(self) -> Any:
        try:
            return _Files(self._kernel)
        except RuntimeError:  # how numba says that it can write nowhere
            return caching.NullCache()

    def _delete_stale(self) -> None:
        """Delete this kernel's other versions, and kernels that its folder no longer has."""
        if not self._files.cache_path:
            return
        function = self._kernel.py_func
        source, current = Path(inspect.getfile(function)), self._files._impl.filename_base
        for file in Path(self._files.cache_path).glob(f"*.{_PYTHON}.*nb[ic]"):
            module, _, name = file.name.partition("-")[0].partition(".")
            if module != source.stem:
                is_stale = not source.with_stem(module).exists()
            elif name == function.__qualname__:
                is_stale = not file.name.startswith(current)
            else:
                is_stale = name.partition(".")[0] not in function.__globals__
            if is_stale:
                file.unlink(missing_ok=True)


class _HomeLocator(caching.UserWideCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        if not Path(self.get_cache_path()).is_absolute():  # numba would make a folder named ~
            raise FileNotFoundError("The user has no home.")
        super().ensure_cache_path()


class _PrivateLocator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(private_folder() / "kernels" / self.get_suitable_cache_subpath(self._py_file))


class _Naming(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (
        caching.UserProvidedCacheLocator,  # NUMBA_CACHE_DIR
        caching.InTreeCacheLocator,
        _HomeLocator,
        _PrivateLocator,
    )

    def __init__(self, function: Any, version: str) -> None:
        self._version = version
        super().__init__(function)

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        """Under one name, a process could read a new index just before its data is replaced."""
        return f"{fullname}-{self._version}.{_PYTHON}"


class _Files(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, kernel: Any) -> None:
        self._impl_class = lambda function: _Naming(function, kernel_version(kernel))
        super().__init__(kernel.py_func)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Machine code needs only numba's runtime. numba would import its whole compiler first."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)
