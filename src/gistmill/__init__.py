"""Topics, phrases, labels and search for growing document collections."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gistmill.api.features import EHFSSelector, SemanticSignature
    from gistmill.api.labels import TextClassifier, TextFilter
    from gistmill.api.lda import GibbsLDA
    from gistmill.api.phrases import PhraseExtractor
    from gistmill.api.store import open_store

__version__ = "0.1.0"
STORE = "gistmill-store"  # the default, on the command line and in Python
__all__ = [
    "EHFSSelector",
    "GibbsLDA",
    "PhraseExtractor",
    "SemanticSignature",
    "TextClassifier",
    "TextFilter",
    "open_store",
]

_MODULES = {
    "EHFSSelector": "api.features",
    "GibbsLDA": "api.lda",
    "PhraseExtractor": "api.phrases",
    "SemanticSignature": "api.features",
    "TextClassifier": "api.labels",
    "TextFilter": "api.labels",
    "open_store": "api.store",
}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `import gistmill` is instant."""
    if name not in _MODULES:
        raise AttributeError(f"module 'gistmill' has no attribute {name!r}")
    return getattr(import_module(f"gistmill.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
