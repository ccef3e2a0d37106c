"""A hash of all that numba compiles into a kernel. numba itself watches only the kernel's file."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.extending import _Intrinsic, is_jitted
from xxhash import xxh3_64

from gistmill.fingerprint import hash_files

_CONSTANTS = (int, float, complex, str, bytes, type(None), np.generic, np.dtype)


def note_sources(function: Callable[..., Any]) -> None:
    """Hash a kernel's files as it is imported: by its first call they may have been upgraded."""
    _file_hash(inspect.getfile(function))
    for value in function.__globals__.values():
        if type(value) is _Intrinsic:
            _file_hash(inspect.getfile(value._defn))


def kernel_version(kernel: Any) -> str:
    """Call this once the kernel's module is imported, since it may use names from further down."""
    libraries = [library.__version__ for library in (numba, llvmlite, np)]
    package = kernel.py_func.__module__.partition(".")[0]
    return xxh3_64(repr([libraries, *_parts(kernel, package, set())]).encode()).hexdigest()


def _parts(value: Any, package: str, seen: set[object]) -> Iterator[object]:
    """Describe the package's functions by their files, and constants by their values."""
    if is_jitted(value):
        yield sorted(value.targetoptions.items())
        value = value.py_func
    elif isinstance(value, _Intrinsic):
        value = value._defn

    if isinstance(value, FunctionType) and _is_in(package, value.__module__):
        yield value.__qualname__, _file_hash(inspect.getfile(value))
        if value not in seen:
            seen.add(value)
            for used in _used_by(value, package):
                yield from _parts(used, package, seen)
    elif isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _parts(item, package, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, xxh3_64(value.tobytes()).hexdigest()
    elif isinstance(value, _CONSTANTS):
        yield value
    elif isinstance(value, type) and _is_in(package, value.__module__):
        # A named tuple's fields are compiled into positions, and an enum's members into values.
        yield getattr(value, "_fields", None), dict(getattr(value, "__members__", {}))
        yield from _parts(list(inspect.get_annotations(value).values()), package, seen)
    else:
        yield getattr(value, "__name__", type(value).__name__)


def _used_by(function: FunctionType, package: str) -> Iterator[object]:
    yield function.__defaults__
    yield list(function.__annotations__.values())
    yield [cell.cell_contents for cell in function.__closure__ or ()]
    names = sorted(set(_names(function.__code__)))
    scopes = [function.__globals__]
    for scope in scopes:  # which grows by the modules whose attributes may be meant
        for value in (scope[name] for name in names if name in scope):
            if not (isinstance(value, ModuleType) and _is_in(package, value.__name__)):
                yield value
            elif all(vars(value) is not other for other in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_in(package: str, module: str) -> bool:
    return module.partition(".")[0] in (package, __package__)


@cache
def _file_hash(path: str) -> str:
    return hash_files([Path(path)])
