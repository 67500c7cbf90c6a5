"""Places each context in a dense space where similar uses lie close together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from wsdtui.learn.corpus import Arrays, Corpus
from wsdtui.learn.features import collocation_matrix, word_matrix
from wsdtui.learn.positions import DECAY
from wsdtui.learn.sampling import blocks, sample

LANDMARKS = 4000


class Space(NamedTuple):
    codes: np.ndarray
    covered: np.ndarray
    landmarks: np.ndarray

    def points(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.codes[rows].astype(np.float32) / 127

    def times(self, matrix: np.ndarray) -> np.ndarray:
        return np.concatenate([self.points(block) @ matrix for block in blocks(len(self.codes))])


def unit(points: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-6)
    return scaled


def text_space(corpus: Corpus) -> Space:
    def compute() -> Arrays:
        rows = np.arange(corpus.size)
        x = csr_array(hstack([word_matrix(corpus, DECAY), corpus.part(collocation_matrix)]))
        fitted = x[sample(rows, LANDMARKS)]
        frequency = (fitted > 0).sum(axis=0)
        idf = (np.log((fitted.shape[0] + 1) / (frequency + 1)) + 1) * (frequency > 1)
        fitted = fitted * idf.astype(np.float32)
        basis = np.random.default_rng(0).standard_normal((fitted.shape[0], 150), np.float32)
        for _ in range(2):
            basis = np.linalg.qr(fitted @ (fitted.T @ basis))[0]
        axes = unit((fitted.T @ basis).T).T * idf[:, None].astype(np.float32)
        return _place(corpus.size, rows, lambda some: x[some] @ axes)

    return Space(**corpus.cache("text-space.0", compute))


def best_space(corpus: Corpus) -> Space:
    vectors = corpus.vectors
    if vectors is None or len(vectors.rows) < max(corpus.size, 1):
        return corpus.part(text_space)
    return Space(
        **corpus.cache(
            f"encoder-space.0@{vectors.stamp}",
            lambda: _place(corpus.size, vectors.rows, vectors.read),
        )
    )


def _place(size: int, rows: np.ndarray, read: Callable[[np.ndarray], np.ndarray]) -> Arrays:
    landmarks = sample(rows, LANDMARKS)
    points = unit(read(landmarks))
    centre = points.mean(axis=0)
    axes = np.linalg.svd(points - centre, full_matrices=False)[2][:200].T
    codes = np.zeros((size, axes.shape[1]), np.int8)
    for block in blocks(len(rows)):
        codes[rows[block]] = np.rint(127 * unit((unit(read(rows[block])) - centre) @ axes))
    return {"codes": codes, "covered": rows, "landmarks": landmarks}
