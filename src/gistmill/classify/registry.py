"""Each method's `fit`. Importing this makes every stored scorer readable."""

from importlib import import_module

from gistmill.classify.catalogue import METHODS
from gistmill.classify.method import Fit

FITS: dict[str, Fit] = {
    name: import_module(f"gistmill.classify.{method.module}").fit
    for name, method in METHODS.items()
}
