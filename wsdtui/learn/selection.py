"""Chooses the contexts whose answers should teach the model most."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence
from wsdtui.learn.models import Fit


def uncertain_order(
    corpus: Corpus, evidence: Evidence, fit: Fit, count: int, among: np.ndarray
) -> np.ndarray:
    """The best `count` rows of the mask `among` to ask about, best first."""
    rows = np.flatnonzero(among & evidence.open_rows(corpus.size))
    if len(evidence.senses) < 2:
        return rows[:count]
    ranked = np.sort(fit.probabilities[rows], axis=1)
    return rows[np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable")[:count]]
