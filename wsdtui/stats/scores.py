"""How well guesses match gold: accuracy, scores for each sense, confusion and calibration."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from wsdtui.stats.intervals import Share

_BAND_FLOORS = (0.0, 0.5, 0.8, 0.9, 0.95, 0.99)


class Guess(NamedTuple):
    gold: tuple[str, ...]  # any one of these is right
    sense: str
    confidence: float

    @property
    def right(self) -> bool:
        return self.sense in self.gold


class SenseScore(NamedTuple):
    sense: str
    support: int
    precision: float | None
    recall: float | None


class Band(NamedTuple):
    """The guesses whose confidence is from `floor` up to the next band's."""

    floor: float
    guesses: int
    confidence: float
    accuracy: float


class Scores(NamedTuple):
    accuracy: Share
    senses: list[SenseScore]
    confusion: list[list[int]]  # a row for each gold sense, a column for each guessed one
    calibration: list[Band]

    def record(self) -> dict[str, object]:
        return {
            "n": self.accuracy.total,
            "accuracy": self.accuracy.value,
            "senses": [sense._asdict() for sense in self.senses],
            "confusion": self.confusion,
            "calibration": [band._asdict() for band in self.calibration],
        }


def score(guesses: Sequence[Guess], senses: Sequence[str]) -> Scores:
    cells = Counter((g.sense if g.right else g.gold[0], g.sense) for g in guesses)
    confusion = [[cells[gold, guessed] for guessed in senses] for gold in senses]
    by_sense = []
    for index, sense in enumerate(senses):
        hits, support = cells[sense, sense], sum(confusion[index])
        guessed = sum(row[index] for row in confusion)
        precision = hits / guessed if guessed else None
        by_sense.append(SenseScore(sense, support, precision, hits / support if support else None))
    banded: dict[float, list[Guess]] = defaultdict(list)
    for guess in guesses:
        banded[_BAND_FLOORS[bisect_right(_BAND_FLOORS, guess.confidence) - 1]].append(guess)
    calibration = [
        Band(floor, len(band), fmean(g.confidence for g in band), fmean(g.right for g in band))
        for floor, band in sorted(banded.items())
    ]
    return Scores(
        Share(sum(g.right for g in guesses), len(guesses)), by_sense, confusion, calibration
    )
