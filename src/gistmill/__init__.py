"""Topics, phrases, labels and search for growing document collections."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gistmill.api.annotator import load_model as load_model
    from gistmill.api.extractors import PhraseExtractor as PhraseExtractor
    from gistmill.api.extractors import TopicExtractor as TopicExtractor
    from gistmill.api.features import EHFSSelector as EHFSSelector
    from gistmill.api.features import SemanticSignature as SemanticSignature
    from gistmill.api.labels import TextClassifier as TextClassifier
    from gistmill.api.labels import TextFilter as TextFilter
    from gistmill.api.lda import GibbsLDA as GibbsLDA
    from gistmill.api.store import open_store as open_store

__version__ = "0.1.0"
STORE = "gistmill-store"  # the default, on the command line and in Python

_MODULES = {
    "EHFSSelector": "features",
    "GibbsLDA": "lda",
    "PhraseExtractor": "extractors",
    "SemanticSignature": "features",
    "TextClassifier": "labels",
    "TextFilter": "labels",
    "TopicExtractor": "extractors",
    "load_model": "annotator",
    "open_store": "store",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that `import gistmill` is instant."""
    if name not in _MODULES:
        raise AttributeError(f"module 'gistmill' has no attribute {name!r}")
    return getattr(import_module(f"gistmill.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
