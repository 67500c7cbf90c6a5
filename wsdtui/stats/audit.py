"""Exact bounds for a random sample drawn, without replacement, from a frozen set of proposals."""

from bisect import bisect_left
from math import ceil, comb, exp, lgamma

RISK = 0.05  # how often a bound may be too high
_POWER = 0.8  # how often proposals that are as good as expected should pass
_MOST_QUESTIONS = 500


def lower_bound(population: int, asked: int, right: int) -> float:
    """The share of the population that is right, at the least, with 95% confidence."""
    fewest_right = bisect_left(
        range(population + 1),
        True,
        key=lambda good: (
            _chance_of_errors(asked - right, asked, population - good, population) > RISK
        ),
    )
    return fewest_right / population


def sample_size(population: int, target: float, expected: float) -> int:
    """The smallest sample that is likely to prove `target` if the true share is `expected`."""
    fewest_wrong_to_fail = population - ceil(target * population - 1e-9) + 1
    allowed, size = 0, 0

    def proves_target(asked: int) -> bool:
        return _chance_of_errors(allowed, asked, fewest_wrong_to_fail, population) <= RISK

    while True:
        needed = bisect_left(range(population), True, key=proves_target)
        if size and needed > _MOST_QUESTIONS:
            return size
        size = needed
        passes = sum(
            comb(size, errors) * (1 - expected) ** errors * expected ** (size - errors)
            for errors in range(min(allowed, size) + 1)
        )
        if passes >= _POWER or size == population:
            return size
        allowed += 1


def _chance_of_errors(at_most: int, asked: int, wrong: int, population: int) -> float:
    """The hypergeometric distribution function."""
    possible = range(max(0, asked - (population - wrong)), min(at_most, wrong, asked) + 1)
    samples = _log_comb(population, asked)
    return sum(
        exp(_log_comb(wrong, errors) + _log_comb(population - wrong, asked - errors) - samples)
        for errors in possible
    )


def _log_comb(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
