"""Finds the weights under which the views tell most about held-out judgments."""

import numpy as np

from wsdtui.learn.models.fit import softmax

MAX_STEPS = 8
MAX_STEP = 0.7  # in the logarithm of a weight
TOLERANCE = 0.02

# How far gold may move the logarithms of the weights: all together, one view's, one channel's.
SHARED_SPREAD = 0.3
VIEW_SPREAD = 0.5
CHANNEL_SPREAD = 0.25


def best_weights(
    held_out: np.ndarray, possible: np.ndarray, by_view: list[float], owners: np.ndarray
) -> np.ndarray:
    """Maximise the leave-one-out log-likelihood, which is the information gained about the sense.

    `held_out` is channels by senses by judged rows, and `possible` marks the senses that each
    judgment allows. `owners` has each channel's view. The weights have a log-normal prior around
    the defaults `by_view`, and are found by Fisher scoring.
    """
    defaults: np.ndarray = np.array(by_view, np.float32)[owners]
    if not len(possible):
        return defaults
    flat = held_out.reshape(len(defaults), -1)
    barred = np.where(possible.T, np.float32(0), np.float32(-1e30))
    covariance = SHARED_SPREAD**2 + VIEW_SPREAD**2 * (owners[:, None] == owners)
    precision = np.linalg.inv(covariance + CHANNEL_SPREAD**2 * np.eye(len(owners)))
    logs = np.zeros(len(defaults))
    for _ in range(MAX_STEPS):
        weights = (defaults * np.exp(logs)).astype(np.float32)
        scores = (weights @ flat).reshape(barred.shape)
        predicted, observed = softmax(scores.T).T, softmax((scores + barred).T).T
        gradient = weights * (flat @ (observed - predicted).ravel()) - precision @ logs
        expected = np.einsum("csr,sr->cr", held_out, predicted)
        spread = (flat * predicted.ravel()) @ flat.T - expected @ expected.T
        step = np.linalg.solve(spread * np.outer(weights, weights) + precision, gradient)
        longest = np.abs(step).max()
        logs += step * min(1, MAX_STEP / max(longest, TOLERANCE))
        if longest < TOLERANCE:
            break
    return np.asarray(defaults * np.exp(logs), np.float32)
