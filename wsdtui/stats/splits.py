"""Seeded train / dev / test splits that keep related items together and senses in proportion."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from random import Random

_EVERY_STRATUM = -1


def assign(
    items: Iterable[tuple[Hashable, Iterable[Hashable]]], shares: Sequence[float], seed: int
) -> list[int]:
    """Each item is its stratum and its ties. Items with a tie in common get the same side."""
    strata, groups = _tied_groups(items)
    Random(seed).shuffle(groups)
    groups.sort(key=len, reverse=True)  # small groups go last, to even out the large ones
    # How many items of each stratum, and of all together, each side is owed so far.
    owed = {side: defaultdict[int, float](float) for side, share in enumerate(shares) if share}
    sides = [0] * len(strata)
    for group in groups:
        counts = Counter(strata[item] for item in group)
        counts[_EVERY_STRATUM] = len(group)
        for side, debts in owed.items():
            for stratum, count in counts.items():
                debts[stratum] += shares[side] * count
        claims = {
            side: sum(debts[s] * n for s, n in counts.items()) for side, debts in owed.items()
        }
        chosen = max(claims, key=claims.__getitem__)
        for stratum, count in counts.items():
            owed[chosen][stratum] -= count
        for item in group:
            sides[item] = chosen
    return sides


def _tied_groups(
    items: Iterable[tuple[Hashable, Iterable[Hashable]]],
) -> tuple[list[int], list[list[int]]]:
    parents: list[int] = []
    first_with: dict[Hashable, int] = {}
    numbers: dict[Hashable, int] = {}
    strata = []

    def root(item: int) -> int:
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    for item, (stratum, ties) in enumerate(items):
        strata.append(numbers.setdefault(stratum, len(numbers)))
        parents.append(item)
        for tie in ties:
            parents[root(item)] = root(first_with.setdefault(tie, item))
    groups = defaultdict(list)
    for item in range(len(parents)):
        groups[root(item)].append(item)
    return strata, list(groups.values())
