"""Multinomial estimates that can leave each row's own counts out."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from wsdtui.learn.features import Sparse, row_sums


class Counts:
    """Each sense's distribution over features, smoothed toward that of all the training rows.

    A feature scores the log of how much likelier it is under a sense than in general:
    log (count / general share + smoothing) / (the sense's total count + smoothing).
    `members` is always training rows by senses: how much each row counts toward each sense.
    """

    def __init__(
        self, matrix: Sparse, channels: np.ndarray, channel_count: int, smoothing: float
    ) -> None:
        """`matrix` may list a feature twice in a row. `channels` has each entry's channel."""
        size, self._width = matrix.shape
        self._smoothing = smoothing
        present = np.zeros(self._width, bool)
        present[matrix.indices] = True
        self._features = np.flatnonzero(present)
        columns = (np.cumsum(present, dtype=np.int32) - 1).take(matrix.indices)
        self._matrix = csr_array((matrix.data, columns, matrix.indptr), (size, len(self._features)))
        self._totals = row_sums(self._matrix.T)

        owners = np.repeat(np.arange(size, dtype=np.int32), np.diff(matrix.indptr))
        own = _own_counts(self._matrix)
        # A feature that no other row has is no evidence for any sense.
        self._entries = np.flatnonzero(
            (self._totals.take(columns) > own * 1.001) & (matrix.data > 0)
        )
        self._owners, self._columns, self._own, amounts, channels = (
            array.take(self._entries) for array in (owners, columns, own, matrix.data, channels)
        )
        self._columns = self._columns.astype(np.intp)  # or every `take` would convert them
        self._sizes = np.bincount(self._owners, minlength=size)
        lines = self._owners * channel_count + channels
        bounds = np.arange(len(lines) + 1, dtype=np.int32)
        self._sums = csc_array((amounts, lines, bounds), (size * channel_count, len(lines)))
        self._channel_lengths = row_sums(self._sums).reshape(size, channel_count)
        self._lengths = self._channel_lengths.sum(axis=1)
        self._mass = max(float(self._lengths.sum()), 1.0)
        self._rarity = self._mass / self._totals.take(self._columns)

    def count(self, members: np.ndarray) -> np.ndarray:
        """Senses by the features present."""
        return np.ascontiguousarray((self._matrix.T @ members).T)

    def held_out(self, members: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Channels by senses by rows: summed scores, each row's without its own counts."""
        size, channel_count = self._channel_lengths.shape
        scores = np.empty((channel_count, len(counts), size), np.float32)
        for sense, shares in enumerate(np.ascontiguousarray(members.T)):
            others = counts[sense].take(self._columns) - np.repeat(shares, self._sizes) * self._own
            logs = np.log(np.maximum(others, 0) * self._rarity + self._smoothing)
            total = np.maximum(self._lengths @ shares - shares * self._lengths, 0)
            sums = (self._sums @ logs).reshape(size, channel_count).T
            scores[:, sense] = sums - self._channel_lengths.T * np.log(total + self._smoothing)
        return scores

    def held_out_entries(self, members: np.ndarray, counts: np.ndarray, line: int) -> np.ndarray:
        """One row's entries by senses: what `held_out` adds up for it."""
        start, end = self._matrix.indptr[line : line + 2]
        own = slice(*np.searchsorted(self._entries, (start, end)))
        others = counts[:, self._columns[own]].T - members[line] * self._own[own, None]
        total = np.maximum(self._lengths @ members - members[line] * self._lengths[line], 0)
        scores = np.zeros((end - start, len(counts)), np.float32)
        expected = np.maximum(others, 0) * self._rarity[own, None] + self._smoothing
        scores[self._entries[own] - start] = np.log(expected / (total + self._smoothing))
        return scores

    def table(self, members: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """All the features by senses: the scores for a row that was not counted."""
        expected = counts * (self._mass / (self._totals + 1)) + self._smoothing
        scores = np.log(expected / (self._lengths @ members + self._smoothing)[:, None])
        table = np.zeros((self._width, len(counts)), np.float32)
        table[self._features] = (scores * (self._totals > 0)).T
        return table


def _own_counts(matrix: Sparse) -> np.ndarray:
    """For each entry, its row's whole count of that feature."""
    entries = csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
    by_feature = entries.tocsc()  # a counting sort, which brings a row's repeats together
    starts = np.ones(matrix.nnz + 1, bool)
    starts[1:-1] = by_feature.indices[1:] != by_feature.indices[:-1]
    starts[by_feature.indptr] = True
    groups = np.cumsum(starts[:-1])
    own = np.empty(matrix.nnz, np.float32)
    own[by_feature.data] = np.bincount(groups, matrix.data.take(by_feature.data)).take(groups)
    return own
