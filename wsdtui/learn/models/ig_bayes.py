"""The default model."""

from collections.abc import Iterator

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence
from wsdtui.learn.features import word_matrix
from wsdtui.learn.models.fit import Fit, Term, posterior, shares, uninformed, word_terms
from wsdtui.learn.positions import DECAY
from wsdtui.learn.seeds import seeded
from wsdtui.learn.space import best_space


def train(corpus: Corpus, evidence: Evidence) -> Fit:
    count = len(evidence.senses)
    from_seeds = seeded(corpus, evidence)
    members = shares(from_seeds, corpus.size, count)
    members /= np.sqrt(np.maximum(members.sum(axis=0), 1))
    members += shares(evidence.gold, corpus.size, count)
    rows = np.flatnonzero(members.any(axis=1))
    if not len(rows):
        return uninformed(corpus, evidence)
    space = corpus.part(best_space)
    points = space.points(rows)
    gram = points.T @ (points * members[rows].sum(axis=1, keepdims=True))
    slopes = 5 * np.linalg.solve(gram + np.eye(len(gram)), points.T @ members[rows])
    dense = space.times(slopes.astype(np.float32))
    words = word_matrix(corpus, DECAY)
    pool = words.sum(axis=0)[:, None] + 0.1
    pool /= pool.sum()
    counts = words.T @ members
    ratios = 0.12 * np.log((counts / pool + 300) / (counts.sum(axis=0) + 300))

    def terms(row: int) -> list[Term]:
        lines = ratios[corpus.terms[corpus.windows.slice(row)]]
        return [Term("similar contexts", dense[row]), *word_terms(corpus, row, lines)]

    return Fit(posterior(dense + words @ ratios, evidence.rejected), terms)


def rounds(corpus: Corpus, evidence: Evidence) -> Iterator[Fit]:
    yield train(corpus, evidence)


def held_out(corpus: Corpus, evidence: Evidence) -> np.ndarray:
    return train(corpus, evidence).probabilities[evidence.gold.rows]
