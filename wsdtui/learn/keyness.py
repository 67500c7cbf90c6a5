"""Which words are typical of a group of contexts."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Pairs
from wsdtui.learn.features import POSITIONS, Sparse, word_matrix
from wsdtui.text.function_words import is_contentful
from wsdtui.text.windows import REACH

COMMON_SHARE = 0.15  # a word in more of the contexts than this may be a mere function word
COMMON_LIFT = 2.0  # so it counts only where it is this many times likelier than elsewhere


def presence(corpus: Corpus, rows: np.ndarray, window: int = REACH) -> Sparse:
    """These rows by stems: 1 where the stem occurs within the window, function words aside."""
    matrix = word_matrix(corpus, (POSITIONS != 0) & (np.abs(POSITIONS) <= window), rows)
    matrix.data *= corpus.part(_contentful)[matrix.indices]
    matrix.eliminate_zeros()
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def _contentful(corpus: Corpus) -> np.ndarray:
    return np.array([is_contentful(corpus.spell(t), corpus.lang) for t in range(corpus.term_count)])


def keyness(counts: np.ndarray, sizes: np.ndarray, totals: np.ndarray, size: int) -> np.ndarray:
    """Dunning's log-likelihood ratio for each feature and group, or 0 where it is not typical.

    `counts` are features by groups; `totals` and `size` count every row, in a group or not.
    """
    inside, sizes = counts.astype(float), sizes.astype(float)
    outside, others = totals[:, None] - inside, size - sizes
    share = totals[:, None] / max(size, 1)
    cells = (
        (inside, sizes * share),
        (sizes - inside, sizes * (1 - share)),
        (outside, others * share),
        (others - outside, others * (1 - share)),
    )
    ratio = 2 * sum(
        seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9)) for seen, due in cells
    )
    lift = np.where(share > COMMON_SHARE, COMMON_LIFT, 1)
    return np.where(inside * others > lift * outside * sizes, ratio, 0)


def strongest(scores: np.ndarray, count: int) -> list[int]:
    """The indexes of the highest scores above 0, best first."""
    candidates = np.flatnonzero(scores > 0)
    best: list[int] = candidates[np.argsort(-scores[candidates], kind="stable")[:count]].tolist()
    return best


def typical_terms(
    corpus: Corpus, grouped: Pairs, groups: int, others: np.ndarray, count: int
) -> list[list[int]]:
    """Each group's most typical stems, against the other groups and the rows `others`."""
    rows = np.union1d(grouped.rows, others)
    members = np.zeros((len(rows), groups), np.float32)
    members[np.searchsorted(rows, grouped.rows), grouped.senses] = 1
    present = presence(corpus, rows)
    counts, totals = present.T @ members, present.sum(axis=0)
    shared = np.flatnonzero(counts.max(axis=1, initial=0) > 1)
    scores = keyness(counts[shared], members.sum(axis=0), totals[shared], len(rows))
    scores[counts[shared] < 2] = 0
    return [shared[strongest(column, count)].tolist() for column in scores.T]
