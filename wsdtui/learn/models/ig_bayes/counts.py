"""Multinomial views: the words, the collocations and the document of a context."""


import numpy as np
from scipy.sparse import csr_array

from wsdtui.learn.features import Sparse, row_sums


class Counts:
    """Each sense's distribution over features, smoothed toward that of all the training rows.

    A feature scores the log of how much likelier it is under a sense than in general.
    """

    def __init__(self, matrix: Sparse, smoothing: float) -> None:
        """`matrix` has the training rows, and may list a feature more than once in a row."""
        self.width = matrix.shape[1]
        self.owners = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        present = np.zeros(self.width, bool)
        present[matrix.indices] = True
        self._features = np.flatnonzero(present)
        self._columns = (np.cumsum(present, dtype=np.int32) - 1)[matrix.indices]
        self._smoothing = smoothing
        self._bounds = matrix.indptr

        pairs = self.owners * len(self._features) + self._columns
        _, groups = np.unique(pairs, return_inverse=True)
        self._own = np.bincount(groups, matrix.data).astype(np.float32)[groups]
        self._totals = np.bincount(self._columns, matrix.data).astype(np.float32)
        # A feature that no other row has is no evidence for any sense.
        self.shared = (self._totals[self._columns] > self._own * 1.001) & (matrix.data > 0)
        shape = (matrix.shape[0], len(self._features))
        self._matrix = csr_array(
            (matrix.data * self.shared, self._columns, matrix.indptr), shape=shape
        )
        self._whole = csr_array((matrix.data, self._columns, matrix.indptr), shape=shape)
        self.lengths = row_sums(self._matrix)
        self._mass = max(float(self.lengths.sum()), 1.0)
        self._scale = self._mass / np.maximum(self._totals[self._columns], 1e-6)

    def held_out(self, members: np.ndarray) -> np.ndarray:
        """The matrix's entries by senses: each one's score, had its own row not been counted."""
        counts = (self._matrix.T @ members).take(self._columns, axis=0)
        counts -= members.take(self.owners, axis=0) * self._own[:, None]
        np.maximum(counts, 0, out=counts)
        counts *= self._scale[:, None]
        counts += self._smoothing
        others = np.maximum(self.lengths @ members - members * self.lengths[:, None], 0)
        counts /= (others + self._smoothing).take(self.owners, axis=0)
        np.log(counts, out=counts)
        counts *= self.shared[:, None]
        return np.asarray(counts)

    def table(self, members: np.ndarray) -> np.ndarray:
        """Features by senses: the scores for a row that was not counted."""
        counts = (self._whole.T @ members) * (self._mass / (self._totals + 1))[:, None]
        scores = np.log((counts + self._smoothing) / (self.lengths @ members + self._smoothing))
        table = np.zeros((self.width, members.shape[1]), np.float32)
        table[self._features] = scores * (self._totals > 0)[:, None]
        return table
