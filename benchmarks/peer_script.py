"""What people run today, on two processes: `python -m benchmarks.peer_script INPUT OUTPUT`."""

import sys
from concurrent.futures import ProcessPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import texts_of

_BATCH = 50


def phrases(texts: list[str]) -> list[list[str]]:
    import yake

    extractor = yake.KeywordExtractor(lan="en", n=3, top=15)
    return [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in texts]


def topics(texts: list[str]) -> list[list[float]]:
    import numpy as np
    import tomotopy
    from sklearn.feature_extraction.text import CountVectorizer

    vectoriser = CountVectorizer(stop_words="english", min_df=5, max_df=0.3)
    counts, words = vectoriser.fit_transform(texts), vectoriser.get_feature_names_out()
    model = tomotopy.LDAModel(k=20, seed=0)
    added = [model.add_doc(words[np.repeat(row.indices, row.data)].tolist()) for row in counts]
    model.train(200, workers=1)
    mixtures = (document.get_topic_dist().tolist() for document in model.docs)
    return [[] if own is None else next(mixtures) for own in added]


def main(source: str, target: str) -> None:
    """One process fits the topics and then joins the other, so that both cores stay busy."""
    table = pq.read_table(source)
    texts = texts_of(table)
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    with ProcessPoolExecutor(2) as pool:
        fitted = pool.submit(topics, texts)
        found = [own for batch in pool.map(phrases, batches) for own in batch]
        results = {"id": table["id"], "topics": fitted.result(), "phrases": found}
    pq.write_table(pa.table(results), target)


if __name__ == "__main__":
    main(*sys.argv[1:])
