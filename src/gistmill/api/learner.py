"""What the classifier and the filter share as estimators."""

from collections.abc import Iterable

import numpy as np
from sklearn.base import ClassifierMixin

from gistmill.api.estimator import TextEstimator, as_texts
from gistmill.arrays import Bools
from gistmill.methods.classify.examples import Examples, make_examples
from gistmill.section import Section
from gistmill.spaces.gram_space import untokenised
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

Texts = Iterable[str | None]


class Learner(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    language: str
    random_state: int | None

    def _settings[S: Section](self, section: type[S], **values: object) -> S:
        """Return the section with those of the parameters that it has a field for."""
        own = {
            key: value for key, value in self.get_params().items() if key in section.model_fields
        }
        return section.checked(own | values)

    def _corpus(self, texts: Texts, tokenised: bool = True) -> Corpus:
        strings = as_texts(texts)
        settings, blanks = self._settings(TextSettings), [""] * len(strings)
        return analyse(blanks, strings, settings) if tokenised else untokenised(blanks, strings)

    def _examples(self, corpus: Corpus, labels: list[list[str]], given: Bools) -> Examples:
        """Return the given rows as examples, each named by its row."""
        rows = np.flatnonzero(given)
        labels = [labels[row] for row in rows]
        names, rejected = list(map(str, rows)), [list[str]()] * len(rows)
        return make_examples(corpus.take(rows), names, labels, rejected, self._seed, as_given=True)

    @property
    def _seed(self) -> int:
        return int(self.random_state or 0)
