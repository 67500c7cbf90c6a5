"""How much each position around a word says about it (Yu et al., section 2.3)."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence
from wsdtui.text.roots import stemmer
from wsdtui.text.segmentation import BOUNDARY, is_word, tokenise

GAIN_REACH = 15
GAIN_POSITIONS = np.delete(np.arange(-GAIN_REACH, GAIN_REACH + 1), GAIN_REACH)
CORE_WORDS = 1000
MIN_TOKENS = 20_000  # below this, the estimate is mostly noise
MAX_TOKENS = 2_000_000  # beyond this, it no longer moves

_TABLE_1_LEFT = (2.273, 2.136, 1.927, 1.320, 1.156, 1.002, 0.196, 0.110)
_TABLE_1_RIGHT = (2.306, 2.154, 1.941, 1.117, 1.109, 1.006, 0.633, 0.309)
TABLE_1 = np.pad([*_TABLE_1_LEFT[::-1], *_TABLE_1_RIGHT], GAIN_REACH - len(_TABLE_1_LEFT))

_BATCH = 200


class Gain(NamedTuple):
    positions: np.ndarray  # -15 to 15, without 0
    values: np.ndarray
    measured: bool  # False when there was too little to measure, and `values` are the default
    tokens: int  # how many words were read


def measure_gain(texts: Iterable[str], lang: str) -> Gain:
    """IG_p = H(W) − H(W | V_p) in bits, over the most frequent words W.

    The plain estimate is large even for unrelated words, since most pairs are seen only once.
    The same estimate with the neighbours shuffled is therefore subtracted.
    """
    words, owners = _read_stems(texts, lang)
    if len(words) < MIN_TOKENS:
        return Gain(GAIN_POSITIONS, TABLE_1, False, len(words))
    is_core = np.zeros(words.max() + 1, bool)
    is_core[np.argsort(-np.bincount(words), kind="stable")[:CORE_WORDS]] = True
    chance = np.random.default_rng(0)
    values = []
    for position in GAIN_POSITIONS.tolist():
        places = np.arange(max(0, -position), len(words) - max(0, position))
        places = places[is_core[words[places]] & (owners[places] == owners[places + position])]
        cores, neighbours = words[places], words[places + position]
        by_chance = mutual_information(cores, chance.permutation(neighbours))
        values.append(max(mutual_information(cores, neighbours) - by_chance, 0.0))
    if not any(values):
        return Gain(GAIN_POSITIONS, TABLE_1, False, len(words))
    return Gain(GAIN_POSITIONS, np.array(values), True, len(words))


def sense_gain(corpus: Corpus, evidence: Evidence) -> Gain:
    """The weight that ig-bayes gives the word at each position, as learned from gold."""
    from wsdtui.learn.features import POSITIONS
    from wsdtui.learn.models.ig_bayes import position_weights

    weights = position_weights(corpus, evidence)[np.isin(POSITIONS, GAIN_POSITIONS)]
    _, bounds = corpus.windows.places_of(np.unique(evidence.gold.rows))
    return Gain(GAIN_POSITIONS, weights, len(np.unique(evidence.gold.senses)) > 1, int(bounds[-1]))


def mutual_information(first: np.ndarray, second: np.ndarray) -> float:
    """In bits, between two columns of numbers."""
    pairs = first.astype(np.int64) << 32 | second
    return _entropy(first) + _entropy(second) - _entropy(pairs)


def _entropy(values: np.ndarray) -> float:
    shares = np.unique(values, return_counts=True)[1] / max(len(values), 1)
    return float(-(shares @ np.log2(shares)))


def _read_stems(texts: Iterable[str], lang: str) -> tuple[np.ndarray, np.ndarray]:
    """The number of each word's stem, and of its text."""
    stem = stemmer(lang)
    stems: dict[str, int] = {}
    numbers: list[int] = []
    remaining = iter(texts)
    while len(numbers) < MAX_TOKENS and (batch := list(islice(remaining, _BATCH))):
        numbers += [
            -1 if token == BOUNDARY else stems.setdefault(stem(token), len(stems))
            for token in tokenise(batch)
            if is_word(token)
        ]
    stream = np.array(numbers[:MAX_TOKENS], np.int32)
    return stream[stream >= 0], np.cumsum(stream < 0)[stream >= 0]
