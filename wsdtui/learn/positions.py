"""How much the word at each position counts in ig-bayes."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Pairs
from wsdtui.learn.features import ANYWHERE, POSITIONS

DECAY: np.ndarray = ANYWHERE * (0.6 + 1.4 / np.maximum(np.abs(POSITIONS), 1))


def position_weights(corpus: Corpus, gold: Pairs) -> np.ndarray:
    return DECAY
