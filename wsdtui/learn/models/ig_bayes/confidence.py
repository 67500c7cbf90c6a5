"""Turns scores into probabilities that are right at least as often as they say.

The views' weights are fitted to held-out judgments, which is not enough when judgments are few,
or were chosen for being hard or easy. The corrections for that are gathered here.
"""

import numpy as np

from wsdtui.learn.evidence import Pairs
from wsdtui.learn.models.ig_bayes.stages import AMPLE, Stage
from wsdtui.learn.models.ig_bayes.training import Training
from wsdtui.learn.sampling import blocks
from wsdtui.learn.space import Space

# Until judgments are ample the first stage keeps a share of the vote, so that self-training alone
# cannot make a row certain. No guesses have sharpened its scores, so they are scaled up.
FIRST_STAGE_SHARE = 0.15
FIRST_STAGE_SCALE = 2.1

# The factors of the inverse temperature.
UNVERIFIED_TEXT_SCALE = 0.83  # with seeds alone
UNVERIFIED_ENCODER_SCALE = 0.98
HALF_VERIFIED = 15  # judgments
SMALL_WORD = 100  # contexts; the fewer there are, the more that guesses echo judgments
SMALL_WORD_POWER = 0.5
INSTABILITY_RATE = 2.0  # for the share of rows whose sense self-training changed
MISMATCH_RATE = 3.0  # for how far the guesses' sense frequencies are from gold's
MISMATCH_HALVED = 30  # judgments
ANCHORING_HINTS = 4.0  # the weight of seeds and glosses that halves it too

# Powers of the selection bias, for judged rows that are harder or easier than the open ones.
HARD_POWER = 0.35
EASY_POWER = 0.3
EASY_COUNT_POWER = 3  # confirming what the model was already sure of verifies little
MAX_SELECTION_BIAS = 4.0

# The odds, at a novelty of 1, that a row's scores are beside the point.
NOISE_ODDS = 0.07
OVERRULED_ODDS = 1.0  # for the share of seeded rows that the model gives another sense
UNSEEN_ODDS = 0.3  # when a sense has no example
UNSEEN_HALVED = 30  # judgments, since a listed sense may not occur at all
SEARCH_POWER = 3  # of the selection bias
UNRIVALLED_ODDS = 6.0  # when only one sense has any
RIVAL_WEIGHT = 1.5  # of examples that a second sense needs to be a full rival


class Caution:
    """How far one training run's scores can be trusted, row by row."""

    def __init__(self, space: Space, training: Training, stages: list[Stage]) -> None:
        first, last = stages[0], stages[-1]
        bias = _selection_bias(training, first)
        checks = training.judged_count * min(bias, 1) ** EASY_COUNT_POWER
        self.first_share = FIRST_STAGE_SHARE * max(1 - (checks / AMPLE) ** 2, 0)

        verified = checks / (checks + HALF_VERIFIED)
        unverified_scale = UNVERIFIED_ENCODER_SCALE if space.encoded else UNVERIFIED_TEXT_SCALE
        changed = np.mean(first.held_out.argmax(axis=1) != last.held_out.argmax(axis=1))
        scale = unverified_scale ** (1 - verified) * np.exp(-INSTABILITY_RATE * changed)
        scale *= bias ** (HARD_POWER * verified if bias > 1 else EASY_POWER)
        scale /= (1 + SMALL_WORD / len(space.covered)) ** SMALL_WORD_POWER
        scale *= np.exp(-MISMATCH_RATE * _mismatch(training, last))

        self._novelties = _novelties(space, training)
        self.scales: np.ndarray = float(scale) / np.sqrt(1 + self._novelties)
        # Doubtful rows turn up a missing sense far sooner than random ones do.
        self._odds = _stray_odds(training, last, checks * max(bias, 1) ** SEARCH_POWER)

    def hedge(self, probabilities: np.ndarray, rejected: Pairs) -> np.ndarray:
        """The further a row is from any example, the likelier it is to have just any sense."""
        probabilities += np.outer(self._odds, self._novelties).T
        probabilities[rejected] = 0
        probabilities /= np.maximum(probabilities.sum(axis=1, keepdims=True), 1e-30)
        return probabilities


def _novelties(space: Space, training: Training) -> np.ndarray:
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


def _stray_odds(training: Training, last: Stage, searched: float) -> np.ndarray:
    """For each sense, the odds that a wholly novel row has it whatever its scores say."""
    weights = np.sort((training.gold + training.hints).sum(axis=0))
    unseen = np.maximum(1 - weights, 0).sum()
    unrivalled = max(1 - weights[-2] / RIVAL_WEIGHT, 0) ** 2 if training.has_labels else 1
    # As in Good-Turing: senses met only once suggest that more are to come.
    met_once = np.count_nonzero((training.gold > 0).sum(axis=0) == 1)
    to_come = min((1 + met_once) / (1 + searched / UNSEEN_HALVED), 1)
    evenly = UNSEEN_ODDS * np.sqrt(unseen) * to_come + UNRIVALLED_ODDS * unrivalled

    guesses = last.held_out.argmax(axis=1)
    hinted = float(training.hints.sum())
    upheld = training.hints[np.arange(len(guesses)), guesses].sum()
    by_frequency = NOISE_ODDS + OVERRULED_ODDS * (hinted - upheld) / (hinted + 1)
    frequencies = np.bincount(guesses, minlength=len(weights)) / len(guesses)
    return np.asarray(evenly / len(weights) + by_frequency * frequencies, np.float32)


def _mismatch(training: Training, last: Stage) -> float:
    """With a few answers and no seeds, self-training tends to give the commonest sense too much."""
    if not training.is_gold.any() or not training.in_pool.any():
        return 0.0
    answered = training.gold[training.is_gold].mean(axis=0)
    guesses = last.held_out[training.in_pool].argmax(axis=1)
    distance = np.abs(answered - np.bincount(guesses, minlength=len(answered)) / len(guesses))
    anchors = 1 + (training.hints.sum() / ANCHORING_HINTS) ** 2
    return float(distance.sum() / 2 / anchors / (1 + training.judged_count / MISMATCH_HALVED))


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
