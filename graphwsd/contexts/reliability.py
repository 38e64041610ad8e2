"""How far word vectors that were learnt from counts can be trusted."""

import numpy as np

from graphwsd.counts import Vocabulary

WELL_ATTESTED_COUNT = 100
_TERM_COUNT_RANGE = (200, 6000)  # about one long novel, and about 10 million words


def estimate_reliability(vocabulary: Vocabulary) -> float:
    """Return a value from 0 to 1 that grows with the log of the number of well-attested content terms.

    The vectors of rarer terms memorize the few passages that they occur in, so those passages look like
    distinct senses of every word in them.
    """
    term_count = int(np.count_nonzero(vocabulary.is_content & (vocabulary.counts >= WELL_ATTESTED_COUNT)))
    return float(np.interp(np.log(max(term_count, 1)), np.log(_TERM_COUNT_RANGE), [0, 1]))
