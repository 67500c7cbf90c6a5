"""A seed is either sound or mistaken, and each judgment on a row that it matches tells which."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence
from wsdtui.learn.seeds import seed_rows

PRIOR = 0.75  # the probability that a seed is sound, before any judgment
SOUND_PRECISION = 0.85
MISTAKEN_PRECISION = 0.2
LENIENCY = 0.6  # under 1, since the uncertain queue asks about a seed's exceptions
LARGE_SEED = 600  # rows; a seed this large loses weight faster, since a little of it outweighs gold


class SeedRecord(NamedTuple):
    rows: np.ndarray  # that the seed matches
    right: int
    wrong: int

    @property
    def trust(self) -> float:
        """What its rows weigh, beside those of an untried seed."""
        log_odds = math.log(PRIOR / (1 - PRIOR))
        log_odds += self.right * math.log(SOUND_PRECISION / MISTAKEN_PRECISION)
        log_odds += self.wrong * math.log((1 - SOUND_PRECISION) / (1 - MISTAKEN_PRECISION))
        soundness = (1 + math.tanh(log_odds / 2)) / 2
        severity = len(self.rows) / (len(self.rows) + LARGE_SEED) * (soundness < PRIOR)
        return math.pow(soundness / PRIOR, LENIENCY + severity)

    @property
    def tested(self) -> bool:
        """One wrong answer settles nothing, since the row may be a stray match."""
        return self.right > 0 or self.wrong > 1


def seed_records(corpus: Corpus, evidence: Evidence) -> Iterator[SeedRecord]:
    gold, rejected = evidence.gold, evidence.rejected
    for sense, pattern in evidence.seeds:
        rows = seed_rows(corpus, pattern, evidence.window)
        matched = np.zeros(corpus.size, bool)
        matched[rows] = True
        right = int(np.sum(matched[gold.rows] & (gold.senses == sense)))
        tried = int(np.sum(matched[gold.rows]))
        tried += int(np.sum(matched[rejected.rows] & (rejected.senses == sense)))
        yield SeedRecord(rows, right, tried - right)
