"""Repeatable samples and blocks of rows, which keep time and memory bounded on large words."""

from collections.abc import Iterator

import numpy as np

BLOCK = 1024  # rows; a block of dense points stays in the processor's cache


def sample(rows: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the rows, in their order. The same rows give the same sample."""
    if len(rows) <= count:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), count, replace=False))]


def blocks(size: int, length: int = BLOCK) -> Iterator[slice]:
    return (slice(start, start + length) for start in range(0, size, length))
