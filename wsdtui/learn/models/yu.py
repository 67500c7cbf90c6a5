"""Yu et al., "Word Sense Disambiguation Based on Bayes Model and Information Gain".

Formula 8 multiplies each probability by its position's gain, which scales every sense alike and
so changes nothing. Here the gain is the probability's exponent.
"""

import numpy as np
from scipy.sparse import csr_array

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence, Pairs
from wsdtui.learn.features import Sparse
from wsdtui.learn.gain import GAIN_POSITIONS, TABLE_1
from wsdtui.learn.models.fit import Fit, Term, posterior, shares

WINDOW = 6
WORD_SMOOTHING = 0.5  # λ in formula 13
PRIOR_SMOOTHING = 0.01  # λ in formula 14


def train(corpus: Corpus, evidence: Evidence, labels: Pairs) -> Fit:
    placed, column_positions = corpus.part(_placed_words)
    gain = TABLE_1 if evidence.position_gain is None else evidence.position_gain
    members = shares(labels, corpus.size, len(evidence.senses))
    sizes = members.sum(axis=0)
    # The paper's N is the size of HowNet. Ours is the size of the vocabulary.
    scores = np.log(
        (placed.T @ members + WORD_SMOOTHING) / (sizes + WORD_SMOOTHING * corpus.term_count)
    )
    scores *= gain[np.searchsorted(GAIN_POSITIONS, column_positions), None]
    log_prior = np.log((sizes + PRIOR_SMOOTHING) / (sizes.sum() + PRIOR_SMOOTHING * len(sizes)))

    def terms(row: int) -> list[Term]:
        windows = corpus.windows
        places = windows.stretch(row)
        words = windows.words[places][_in_window(windows.positions[places])]
        columns = placed.indices[placed.indptr[row] : placed.indptr[row + 1]]
        found = [Term("sense frequency", log_prior)]
        for word, column in zip(words.tolist(), columns.tolist(), strict=True):
            form = windows.forms[word]
            found.append(Term(f"{form}@{column_positions[column]:+d}", scores[column], (form,)))
        return found

    return Fit(posterior(placed @ scores + log_prior, evidence.rejected), terms)


def _in_window(positions: np.ndarray) -> np.ndarray:
    inside: np.ndarray = (positions != 0) & (np.abs(positions) <= WINDOW)
    return inside


def _placed_words(corpus: Corpus) -> tuple[Sparse, np.ndarray]:
    """Rows by pairs of a stem and a position, and each pair's position."""
    windows = corpus.windows
    inside = _in_window(windows.positions)
    width = 2 * WINDOW + 1
    keys = corpus.terms[inside] * width + (windows.positions[inside] + WINDOW)
    occurs = np.zeros(corpus.term_count * width, bool)
    occurs[keys] = True
    columns = (np.cumsum(occurs, dtype=np.int32) - 1)[keys]
    bounds = np.append(np.int32(0), np.cumsum(inside, dtype=np.int32))[windows.bounds]
    shape = (corpus.size, int(occurs.sum()))
    placed = csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=shape)
    return placed, np.flatnonzero(occurs) % width - WINDOW
