"""Each method's `fit`. Importing this makes every stored scorer readable."""

from importlib import import_module

from gistmill.methods.classify.catalogue import METHODS
from gistmill.methods.classify.method import Fit

FITS: dict[str, Fit] = {
    name: import_module(f"gistmill.methods.classify.{method.module}").fit
    for name, method in METHODS.items()
}
