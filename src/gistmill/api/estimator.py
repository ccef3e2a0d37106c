"""What the scikit-learn estimators share: settings, texts in memory, and saving without pickle."""

import sys
import warnings
from collections.abc import Sequence, Set
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from gistmill.api.inputs import Texts, read_texts
from gistmill.api.memory import partitions
from gistmill.errors import ExamplesError, StoreError
from gistmill.models import labels
from gistmill.models.corpora import Corpora
from gistmill.records import Record, from_parquet, to_parquet
from gistmill.runs.ledger.labels import NO_LABEL
from gistmill.runs.runner import Memory
from gistmill.section import Section
from gistmill.settings import RunSettings, Settings
from gistmill.spaces.gram_space import untokenised
from gistmill.storage.manifest import Collection
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

type Words = Sequence[str] | str | PathLike[str]


@dataclass(frozen=True)
class SavedEstimator(Record, name="SavedEstimator"):
    name: str
    parameters: dict[str, Any]
    learned: dict[str, Any]


class Estimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose parameters and learned attributes are values that a record can hold."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted estimator to one Parquet file."""
        check_is_fitted(self)
        learned = {name: value for name, value in vars(self).items() if name.endswith("_")}
        parameters = {name: _storable(own) for name, own in self.get_params(deep=False).items()}
        saved = SavedEstimator(type(self).__name__, parameters, learned)
        Path(path).write_bytes(to_parquet(saved))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read an estimator that `save` wrote."""
        saved = from_parquet(Path(path).read_bytes(), SavedEstimator)
        if saved.name != cls.__name__:
            raise StoreError(f"{path} holds a {saved.name}. Use {saved.name}.load.")
        estimator = cls(**saved.parameters)
        for name, value in saved.learned.items():
            setattr(estimator, name, value)
        return estimator


def _storable(value: object) -> object:
    if isinstance(value, PathLike):
        return fspath(value)
    return sorted(value) if isinstance(value, Set) else value


@dataclass(eq=False, repr=False, kw_only=True)
class TextEstimator(Estimator):
    """An estimator over raw texts, which runs the pipeline's own recipes in memory.

    The fields are its parameters. Equality and `repr` stay scikit-learn's.
    """

    stop_words: Words = ()
    """More words to ignore: a list, or the path of a file with one entry a line."""
    synonyms: Sequence[Sequence[str]] | str | PathLike[str] = ()
    """Lists of words or strings such as "car, automobile", or the path of a file of such lines."""
    collocations: bool = False
    language: str = "auto"
    random_state: int | None = 0

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _section[S: Section](self, section: type[S], **values: object) -> S:
        """Return the section with these values, and the parameters that it has a field for."""
        own = {key: value for key, value in vars(self).items() if key in section.model_fields}
        return section.checked(own | values)

    def _text_settings(self) -> TextSettings:
        return self._section(TextSettings)

    def _corpora(
        self,
        texts: tuple[list[str], list[str]],
        given: list[list[str] | None] | None = None,
        tokenised: bool = True,
        **sections: Section,
    ) -> tuple[Memory, Corpora]:
        """Return what a run has after reading a table of these titles, texts and labels."""
        run = RunSettings.checked({"seed": self.random_state or 0}, seed="random_state")
        settings = Settings.model_validate({"text": self._text_settings(), "run": run, **sections})
        stated = [
            own if own is None else own or [NO_LABEL] for own in given or [None] * len(texts[1])
        ]
        memory = Memory()
        parts = [own for _, own in partitions(*texts, memory, labels=stated)]
        corpora = Corpora(Collection(partitions=parts), Collection(), settings, tokenised)
        return memory, corpora.learn_words(memory.run) if tokenised else corpora

    def _trainer(self, memory: Memory, corpora: Corpora, hold_out: bool = True) -> labels.Trainer:
        """Return what fits models to the labelled texts."""
        chosen = labels.choose(memory.run, corpora, needs_labels=False, most_labels=sys.maxsize)
        if not chosen.examples:
            raise ExamplesError(
                "The texts that are not empty have fewer than two labels. Add another, or give "
                "TextFilter at least one such text that is relevant."
            )
        for note in chosen.notes:
            warnings.warn(note, stacklevel=3)
        split = labels.split(memory.run, corpora, chosen.examples, hold_out)
        return labels.Trainer(memory.run, corpora, split, measure=False)

    def _reading(self) -> TextSettings:
        """Return how `fit` read its texts. An estimator that 0.1 saved had learned no words."""
        check_is_fitted(self)
        return getattr(self, "text_", None) or self._text_settings()

    def _corpus(self, texts: Texts, tokenised: bool = True) -> Corpus:
        settings, read = self._reading(), read_texts(texts)
        return analyse(*read, settings) if tokenised else untokenised(*read)
