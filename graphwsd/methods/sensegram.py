"""Import another tool's senses from SenseGram's format."""

from dataclasses import dataclass, replace

import numpy as np

from graphwsd.corpus import Corpus, Target, fold
from graphwsd.fileio.storage import PathLike
from graphwsd.lsa import WordVectors
from graphwsd.methods.base import Method
from graphwsd.methods.pipeline import WordPipeline
from graphwsd.methods.requests import Request, report_skipped
from graphwsd.senses import Discovery, Inventory, Word
from graphwsd.senses.formats import read_clusters
from graphwsd.senses.redaction import IMPORTED_METHOD
from graphwsd.validation import check_type


def read_sensegram(
    path: PathLike, corpus: Corpus, *, vectors: WordVectors | PathLike | None = None, n_jobs: int = -1
) -> Inventory:
    """Read a SenseGram file as an inventory that tags and can be edited.

    Args:
        path: The file. Every sense is kept, even an unused one, and its id ends in its `cid`.
        corpus: The text that gives word vectors, shares and examples.
        vectors: Word vectors, or the path of a word2vec file, to use instead of the corpus's LSA space.
        n_jobs: The number of cores, or -1 for all.
    """
    check_type("corpus", corpus, Corpus, "Read one with gw.Corpus.read.")
    clusters = read_clusters(path)
    pipeline = WordPipeline.fit(_ImportedClusters(clusters, vectors=vectors), corpus, n_jobs=n_jobs)
    requests, skipped = [], {}
    for key, senses in clusters.items():
        if any(term in pipeline.encoder.vectors for words in senses.values() for term in words):
            parsed = Target.parse(key, corpus.language)
            requests.append(Request(key, replace(corpus.resolve(parsed.lemma), pos=parsed.pos), 0))
        else:
            skipped[key] = f"The corpus has none of the words in the senses of {key!r}."
    report_skipped(requests, skipped)
    entries = [pipeline.induce_senses(pipeline.load_word(request, 0)) for request in requests]
    return pipeline.build_inventory(entries, skipped, corpus.has_pos)


@dataclass(frozen=True)
class _ImportedClusters(Method):
    """Returns the clusters of a file, by word and `cid`."""

    name = IMPORTED_METHOD

    clusters: dict[str, dict[int, list[str]]]

    def discover(self, word: Word, corpus: Corpus) -> Discovery:
        clusters = self.clusters[word.key]
        prototypes = np.array([word.encoder.encode_words(list(map(fold, c))) for c in clusters.values()])
        return Discovery(
            clusters=list(clusters.values()), prototypes=prototypes, sense_numbers=list(clusters)
        )
