"""Turns scores into probabilities that are right at least as often as they say.

The views' weights are fitted to held-out judgments, which is not enough when judgments are few,
or were chosen for being hard or easy. The corrections for that are gathered here.
"""

import numpy as np

from wsdtui.learn.evidence import Pairs
from wsdtui.learn.models.ig_bayes.stages import Stage
from wsdtui.learn.models.ig_bayes.training import Training
from wsdtui.learn.sampling import blocks
from wsdtui.learn.space import Space

# The first stage has not been sharpened by its own guesses, so its scores are scaled up. It keeps
# a share of the vote, so that self-training alone cannot make a row certain.
FIRST_STAGE_SCALE = 1.8
FIRST_STAGE_SHARE = 0.3

SCALE = 1.1
UNVERIFIED_TEXT_SCALE = 0.55  # with seeds alone
UNVERIFIED_ENCODER_SCALE = 0.7
HALF_VERIFIED = 15  # judgments
SMALL_WORD = 100  # contexts; the fewer there are, the more guesses echo judgments
SMALL_WORD_POWER = 0.4
SELECTION_POWER = 0.2
MAX_SELECTION_BIAS = 4.0

# How much a row's novelty flattens its scores, and how much it adds to the odds of any sense.
MODERATION = 1.0
NOISE_ODDS = 0.03
UNSEEN_ODDS = 0.3  # when a sense has no example
UNRIVALLED_ODDS = 6.0  # when only one sense has any
RIVAL_WEIGHT = 1.5  # of examples that a second sense needs to be a full rival


def novelty(space: Space, training: Training) -> np.ndarray:
    """For each row, about 1 / (1 + the weight of the examples near it in the graph).

    It is the posterior variance of a Gaussian process on the graph's coordinates.
    """
    places = space.places(training.rows)
    weighted = places * (training.gold + training.hints).sum(axis=1, keepdims=True)
    covariance = np.linalg.inv(weighted.T @ places + np.eye(places.shape[1], dtype=np.float32))
    variances = np.empty(len(space.place), np.float32)
    for block in blocks(len(variances)):
        places = space.places(block)
        variances[block] = np.einsum("ra,ra->r", places @ covariance, places)
    return variances


def score_scales(
    space: Space, training: Training, first: Stage, novelties: np.ndarray
) -> np.ndarray:
    """What each row's scores are multiplied by: one over its temperature."""
    judged = np.count_nonzero(training.is_judged)
    verified = judged / (judged + HALF_VERIFIED)
    unverified_scale = UNVERIFIED_ENCODER_SCALE if space.encoded else UNVERIFIED_TEXT_SCALE
    scale = SCALE * unverified_scale ** (1 - verified)
    scale /= (1 + SMALL_WORD / len(space.covered)) ** SMALL_WORD_POWER
    scale *= _selection_bias(training, first) ** (SELECTION_POWER * verified)
    return np.asarray(np.float32(scale) / np.sqrt(1 + MODERATION * novelties))


def hedge(
    probabilities: np.ndarray, training: Training, novelties: np.ndarray, rejected: Pairs
) -> np.ndarray:
    """Move rows toward the uniform distribution, as far as they may hold a sense not met yet."""
    weights = np.sort((training.gold + training.hints).sum(axis=0))
    unseen = np.maximum(1 - weights, 0).sum()
    unrivalled = max(1 - weights[-2] / RIVAL_WEIGHT, 0) ** 2 if training.has_labels else 1
    odds = float(NOISE_ODDS + UNSEEN_ODDS * np.sqrt(unseen) + UNRIVALLED_ODDS * unrivalled)
    probabilities += novelties[:, None] * (odds / len(weights))
    probabilities[rejected] = 0
    probabilities /= np.maximum(probabilities.sum(axis=1, keepdims=True), 1e-30)
    return probabilities


def _selection_bias(training: Training, first: Stage) -> float:
    """How much clearer the open rows are than the judged ones.

    Weights fitted to uncertain cases are too timid for the rest, and those fitted to accepted
    proposals are too bold.
    """
    if not training.is_judged.any() or not training.in_pool.any():
        return 1.0
    ranked = np.sort(first.held_out, axis=1)
    margins = ranked[:, -1] - ranked[:, -2] + 1e-3
    ratio = margins[training.in_pool].mean() / margins[training.is_judged].mean()
    return float(np.clip(ratio, 1 / MAX_SELECTION_BIAS, MAX_SELECTION_BIAS))
