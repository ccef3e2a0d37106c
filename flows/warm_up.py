"""Loads the kernels and tables that every run needs, when it is imported."""

import gistmill.flows.stages
import gistmill.flows.worker
import gistmill.tasks.report  # noqa: F401
from gistmill.api.memory import partitions
from gistmill.models import topics
from gistmill.models.corpora import Corpora, analyse_partition
from gistmill.settings import Settings
from gistmill.storage.manifest import Collection

_TEXTS = ["The mill grinds the grain. The grain of the mill is flour.", "The baker buys the flour."]


def warm_up() -> None:
    ((memory, partition),), settings = partitions([""] * len(_TEXTS), _TEXTS), Settings()
    ranker = topics.fit(
        memory.run, Corpora(Collection(partitions=[partition]), Collection(), settings)
    )
    topics.apply(memory.run, analyse_partition(memory.run, partition, settings.text), ranker)


warm_up()
