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
TRUST = 0.7  # the prior probability that confidence does not fall short at all
SHORTFALLS = np.arange(41) / 100  # under a half, so that the likeliest sense stays so


def find_shortfall(evidence: Evidence, predict: Callable[[Evidence], np.ndarray]) -> float:
    """The share by which confident guesses are right less often than they claim.

    It is the posterior median, so it stays 0 until chance is a poor excuse for the mistakes.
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
    confidences = probabilities[rows].max(axis=1)
    verdicts = marks[rows, probabilities[rows].argmax(axis=1)] * (confidences >= CONFIDENT)

    chances = np.outer(1 - SHORTFALLS, np.minimum(confidences, MAX_CLAIM))
    logs = np.log(chances[:, verdicts > 0]).sum(axis=1)
    logs += np.log(1 - chances[:, verdicts < 0]).sum(axis=1)
    prior = np.where(SHORTFALLS == 0, TRUST, (1 - TRUST) / (len(SHORTFALLS) - 1))
    cumulative = np.cumsum(prior * np.exp(logs - logs.max()))
    return float(SHORTFALLS[np.searchsorted(cumulative, cumulative[-1] / 2)])


def lowered(probabilities: np.ndarray, shortfall: float) -> np.ndarray:
    """Each sense gives that share of its probability to the others that are still possible."""
    if not shortfall:
        return probabilities
    possible = probabilities > 0
    rivals = possible.sum(axis=1, keepdims=True, dtype=np.float32) - 1
    moved = (1 - probabilities) / np.maximum(rivals, 1) - probabilities
    return np.asarray(probabilities + shortfall * moved * (possible & (rivals > 0)))
