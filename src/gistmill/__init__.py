"""Topics, phrases, labels and search for growing document collections."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gistmill.classify.estimators import TextClassifier, TextFilter
    from gistmill.features.estimators import EHFSSelector, SemanticSignature
    from gistmill.phrases.estimator import PhraseExtractor
    from gistmill.results.opened import open_store
    from gistmill.topics.estimator import GibbsLDA

__version__ = "0.1.0"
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
    "EHFSSelector": "features.estimators",
    "GibbsLDA": "topics.estimator",
    "PhraseExtractor": "phrases.estimator",
    "SemanticSignature": "features.estimators",
    "TextClassifier": "classify.estimators",
    "TextFilter": "classify.estimators",
    "open_store": "results.opened",
}


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `import gistmill` is instant."""
    if name not in _MODULES:
        raise AttributeError(f"module 'gistmill' has no attribute {name!r}")
    return getattr(import_module(f"gistmill.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
