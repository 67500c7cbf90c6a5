"""Coordinates in which contexts joined by chains of near neighbours lie close together."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from wsdtui.learn.features import Sparse, row_sums

NEIGHBOURS = 12
AXES = 20
SLACK = 0.005  # an axis is scaled by 1 / sqrt(1 + SLACK − its eigenvalue)

_ROWS_PER_NEIGHBOUR = 6  # small words get fewer neighbours
_GROUP = 20  # landmarks
_EXACT_SIZE = 300
_PASSES, _STEPS = 6, 16


def nearest(points: np.ndarray, landmarks: np.ndarray) -> Sparse:
    """Points by landmarks: 1 for each point's nearest. A landmark is among its own."""
    count = min(NEIGHBOURS, len(landmarks) // _ROWS_PER_NEIGHBOUR + 1) + 1
    count = min(count, len(landmarks))
    columns = _highest(points @ landmarks.T, count).ravel()
    bounds = np.arange(0, len(columns) + 1, count)
    shape = (len(points), len(landmarks))
    return csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=shape)


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each line's highest scores. They lie in the groups with the highest maxima."""
    size, width = scores.shape
    groups = width // _GROUP
    if groups <= count:
        return np.argpartition(scores, -count, axis=1)[:, -count:]
    grouped = groups * _GROUP
    best = _highest(scores[:, :grouped].reshape(size, _GROUP, groups).max(axis=1), count)
    members = (best[:, :, None] + groups * np.arange(_GROUP)).reshape(size, -1)
    columns = np.hstack([members, np.tile(np.arange(grouped, width), (size, 1))])
    chosen = np.argpartition(np.take_along_axis(scores, columns, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(columns, chosen, 1)


def spectral_coordinates(links: Sparse) -> np.ndarray:
    """The smoothest eigenvectors of the landmarks' graph, the smoothest scaled up most."""
    links = links + links.T  # mutual neighbours count double
    scale = diags_array(row_sums(links) ** -0.5)
    walk = scale @ links @ scale
    basis = _smooth_basis(walk)
    values, vectors = np.linalg.eigh(basis.T @ (walk @ basis))
    values, vectors = np.minimum(values[-AXES:], 1), vectors[:, -AXES:]
    coordinates: np.ndarray = basis @ vectors / np.sqrt(1 + SLACK - values)
    return coordinates


def _smooth_basis(walk: Sparse) -> np.ndarray:
    """Subspace iteration. Unlike Lanczos, it does not mind a graph in many pieces."""
    size = walk.shape[0]
    if size <= _EXACT_SIZE:
        return np.eye(size, dtype=np.float32)
    basis = np.random.default_rng(0).standard_normal((size, 2 * AXES), np.float32)
    for _ in range(_PASSES):
        for _ in range(_STEPS):
            basis += 3 * (walk @ basis)  # the shift keeps negative eigenvalues from growing
        basis = np.linalg.qr(basis)[0]
    return basis
