"""Brings the picked documents of many partitions together in one corpus."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from gistmill.runs.step import Workspace
from gistmill.storage.objects import Ref
from gistmill.tasks.analysis import PartitionTexts
from gistmill.tasks.picking import Picks
from gistmill.text.collocations import find_collocations
from gistmill.text.corpus import Corpus
from gistmill.text.new_words import with_new_words
from gistmill.text.settings import TextSettings


def excerpt(work: Workspace, texts: PartitionTexts, picks: Ref, part: str) -> Ref:
    own = work.table(picks, ["part", "row"]).filter(pc.field("part") == part)
    return work.save(texts.load(work).take(own["row"].to_numpy()))


def gather(work: Workspace, excerpts: list[Ref], picks: Picks) -> Ref:
    """`excerpts` are those of `picks.parts`, in that order."""
    corpus = Corpus.concat([work.record(ref, Corpus) for ref in excerpts])
    by_part = pc.sort_indices(work.table(picks.table, ["part"])["part"]).to_numpy()
    return work.save(corpus.take(np.argsort(by_part)))


def new_words(
    work: Workspace, partitions: list[PartitionTexts], settings: TextSettings
) -> TextSettings:
    """Return the settings, with the Chinese words of these texts that the dictionary lacks."""

    def fields() -> Iterator[str]:
        for partition in partitions:
            for column in partition.columns(work):
                yield from column

    return with_new_words(settings, fields())


def collocations(work: Workspace, sample: Ref, settings: TextSettings) -> TextSettings:
    """Return the settings, with the sample's collocations among the terms to keep whole."""
    found = find_collocations(work.record(sample, Corpus))
    return settings.model_copy(update={"keep": tuple(dict.fromkeys(settings.keep + found))})
