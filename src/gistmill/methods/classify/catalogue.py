"""The classification methods and what each needs. Cheap to import, for settings and planning.

To add a method, write a module with `fit(training) -> Scorer` and give it a line in `METHODS`.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Method:
    module: str  # in this package
    needs: Literal["characters", "terms", "space", "selection"]  # the most refined of its inputs
    partial: bool = False  # learns from documents of which only some labels are known
    slow: bool = False  # validated on one fold only


METHODS = {
    "auto": Method("auto", needs="characters", partial=True),
    "knn": Method("knn", needs="terms"),
    "ngram": Method("ngram", needs="characters", partial=True),
    "signature": Method("signature", needs="space"),
    "lsa-svm": Method("lsa_svm", needs="terms", partial=True),
    "ehfs-lstm": Method("ehfs_lstm", needs="selection", slow=True),
}
