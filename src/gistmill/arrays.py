"""Names for array types, whose shapes are documented where they are declared, and conversions.

Arrow's own conversions import pandas if it is installed, which costs a search a sixth of its time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Bools = NDArray[np.bool_]


def numpy_of(values: pa.Array) -> NDArray[Any]:
    """Return an Arrow array that has no nulls as a NumPy array, which may be read-only."""
    if pa.types.is_boolean(values.type):
        return numpy_of(values.cast(pa.uint8())).view(bool)
    if pa.types.is_integer(values.type) or pa.types.is_floating(values.type):
        return np.from_dlpack(values)
    return np.asarray(values)


def arrow_of(numbers: Ints) -> pa.Array:
    content = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, content])


def arrow_strings(texts: Sequence[str]) -> pa.Array:
    """Return large strings. For a long list, `pa.array` is faster."""
    encoded = [text.encode() for text in texts]
    buffers = np.cumsum([0, *map(len, encoded)], dtype=np.int64), b"".join(encoded)
    return pa.LargeStringArray.from_buffers(len(texts), *map(pa.py_buffer, buffers))
