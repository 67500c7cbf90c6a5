"""Chooses the contexts whose answers should teach the model most."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence
from wsdtui.learn.models import Fit
from wsdtui.learn.sampling import sample
from wsdtui.learn.space import complete_space

CANDIDATES = 250  # the most doubtful rows, from which questions are chosen
AUDIENCE = 600  # the most doubtful rows, which an answer should help
MAX_ANSWERED = 1000  # gold rows whose lessons are taken into account
ANSWER_NOISE = 0.5
DOUBT_POWER = 2


def uncertain_order(
    corpus: Corpus, evidence: Evidence, fit: Fit, count: int, among: np.ndarray
) -> np.ndarray:
    """The best `count` rows of the mask `among` to ask about, best first.

    A good question is doubtful, and resembles many other doubtful rows in a way that no earlier
    answer or question covers. This is greedy variance reduction in a Gaussian process.
    """
    rows = np.flatnonzero(among & evidence.open_rows(corpus.size))
    if not len(rows) or count < 1:
        return rows[:0]
    # Shuffled, so that rows which tie come from all over the corpus.
    rows = np.random.default_rng(0).permutation(rows)
    doubts = _doubts(fit.probabilities)[rows]
    ranked = np.argsort(-doubts, kind="stable")[: max(AUDIENCE, count)]
    rows, doubts = rows[ranked], doubts[ranked]

    space = corpus.part(complete_space)
    points = space.points(rows[:AUDIENCE])
    answered = space.points(sample(np.unique(evidence.gold.rows), MAX_ANSWERED))
    precision = answered.T @ answered / ANSWER_NOISE + np.eye(points.shape[1], dtype=np.float32)
    covariance = points @ np.linalg.solve(precision, points[:CANDIDATES].T)
    chosen = _most_informative(covariance, doubts[:AUDIENCE], count)
    return np.concatenate([rows[chosen], np.delete(rows, chosen)])[:count]


def _doubts(probabilities: np.ndarray) -> np.ndarray:
    """One minus the margin between the two likeliest senses."""
    best, second = np.zeros((2, len(probabilities)), np.float32)
    for column in probabilities.T:
        second = np.maximum(second, np.minimum(best, column))
        best = np.maximum(best, column)
    return np.asarray(1.001 - (best - second))


def _most_informative(covariance: np.ndarray, doubts: np.ndarray, count: int) -> list[int]:
    """`covariance` is the audience by the candidates, which are the audience's first rows."""
    candidates = covariance.shape[1]
    appeal = doubts[:candidates] ** DOUBT_POWER
    chosen: list[int] = []
    for _ in range(min(count, candidates)):
        variances = covariance.diagonal() + ANSWER_NOISE
        gains = appeal * (doubts @ np.square(covariance)) / variances
        gains[chosen] = -1
        best = int(gains.argmax())
        chosen.append(best)
        covariance -= np.outer(covariance[:, best], covariance[best] / variances[best])
    return chosen
