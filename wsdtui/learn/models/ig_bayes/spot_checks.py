"""Holds confidence to the answers about contexts that the model did not pick for being doubtful.

Doubtful contexts never test what the model is sure of: on them, a word whose senses hardly show in
the text looks just like an easy one.
"""

from collections.abc import Callable

import numpy as np

from wsdtui.learn.evidence import Evidence
from wsdtui.learn.sampling import sample

FEWEST_CHECKS = 3
MAX_CHECKS = 500
CONFIDENT = 0.8  # weaker guesses are seldom proposed
MAX_CLAIM = 0.96  # or one slip by an annotator would refute the model
TRUST = 0.7  # the prior probability that there is no excess
EXCESSES = np.arange(41) / 5
MAX_SHORTFALL = 0.4  # under a half, so that the likeliest sense stays so


def excess_mistakes(evidence: Evidence, predict: Callable[[Evidence], np.ndarray]) -> float:
    """How many more mistakes confident guesses make, for each one that their confidence admits.

    It is the posterior median, so it stays 0 until chance is a poor excuse.
    """
    judged = np.union1d(evidence.gold.rows, evidence.rejected.rows)
    # At least half of the judgments stay, so that the model tested is like the real one.
    rows = sample(np.intersect1d(evidence.checks, judged), min(MAX_CHECKS, len(judged) // 2))
    if len(rows) < FEWEST_CHECKS:
        return 0.0
    probabilities = predict(evidence.without(rows))
    marks = np.zeros(probabilities.shape, np.int8)  # 1 for right, -1 for wrong, 0 for not known
    marks[evidence.rejected] = marks[evidence.gold.rows] = -1
    marks[evidence.gold] = 1
    claims = np.minimum(probabilities[rows].max(axis=1), MAX_CLAIM)
    verdicts = marks[rows, probabilities[rows].argmax(axis=1)] * (claims >= CONFIDENT)

    chances = claims * (1 - _shortfall(claims, EXCESSES[:, None]))
    logs = np.log(chances[:, verdicts > 0]).sum(axis=1)
    logs += np.log(1 - chances[:, verdicts < 0]).sum(axis=1)
    prior = np.where(EXCESSES == 0, TRUST, (1 - TRUST) / (len(EXCESSES) - 1))
    cumulative = np.cumsum(prior * np.exp(logs - logs.max()))
    return float(EXCESSES[np.searchsorted(cumulative, cumulative[-1] / 2)])


def lowered(probabilities: np.ndarray, excess: float) -> np.ndarray:
    """Each sense gives a share of its probability to the others that are still possible."""
    possible = probabilities > 0
    rivals = np.maximum(possible.sum(axis=1, keepdims=True, dtype=np.float32) - 1, 1)
    moved = ((1 - probabilities) / rivals - probabilities) * possible
    shares = _shortfall(probabilities.max(axis=1, keepdims=True), excess)
    return np.asarray(probabilities + shares * moved)


def _shortfall(confidences: np.ndarray, excess: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.minimum(excess * (1 - confidences), MAX_SHORTFALL))
