"""The signals of a candidate's topic degree: one module for each group that a reader is shown.

A fitted degree knows signals by name. After changing one, run `scripts/fit_degree.py`.
"""

from collections.abc import Iterator

from gistmill.arrays import Bools, Floats, Ints

type Signals = Iterator[tuple[str, Floats | Ints | Bools]]
"""Names, each with a value for every candidate."""
