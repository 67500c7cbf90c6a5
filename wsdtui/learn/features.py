"""Sparse matrices of the words and the collocations around each target."""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from wsdtui.learn.corpus import Arrays, Corpus
from wsdtui.text.windows import EDGE, NEAR, REACH

Sparse: TypeAlias = Any  # SciPy has no type annotations

POSITIONS = np.arange(-REACH, REACH + 1)
ANYWHERE = (POSITIONS != 0).astype(np.float32)

# The target's form, and the usual eleven n-grams around it, as first and last offsets.
TEMPLATES = (
    *((0, 0), (-1, -1), (1, 1), (-2, -2), (2, 2)),
    *((-2, -1), (-1, 1), (1, 2), (-3, -1), (-2, 1), (-1, 2), (1, 3)),
)
UNIQUE = 0  # the column of every collocation that only one context has


def word_matrix(corpus: Corpus, by_position: np.ndarray, rows: np.ndarray | None = None) -> Sparse:
    """Rows by stems. Each word counts as much as `by_position` gives its place in POSITIONS."""
    terms, positions, bounds = corpus.terms, corpus.windows.positions, corpus.windows.bounds
    if rows is not None:
        places, _ = corpus.windows.places_of(rows)
        terms, positions = terms[places], positions[places]
        bounds = np.append(0, np.cumsum(bounds[rows + 1] - bounds[rows])).astype(np.int32)
    weights = np.roll(by_position, -REACH).astype(np.float32)[positions]
    return csr_array((weights, terms, bounds), shape=(len(bounds) - 1, corpus.term_count))


def bag_of_words(corpus: Corpus) -> Sparse:
    return word_matrix(corpus, ANYWHERE)


def collocations(corpus: Corpus) -> np.ndarray:
    """For each row and template, a number that rows with the same collocation share."""

    def compute() -> Arrays:
        near = corpus.windows.near
        numbers = np.zeros((corpus.size, len(TEMPLATES)), np.int32)
        used = UNIQUE
        for column, template in enumerate(TEMPLATES):
            keys = np.zeros(corpus.size, np.int64)
            for offset in _offsets(template):
                tokens = near[:, NEAR + offset]
                keys = keys * len(corpus.windows.forms) + tokens
            _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
            shared = sizes > 1
            numbers[:, column] = np.where(shared, used + np.cumsum(shared), UNIQUE)[groups]
            used += int(shared.sum())
        return {"numbers": numbers}

    return corpus.cache("collocations.1", compute)["numbers"]


def collocation_matrix(corpus: Corpus) -> Sparse:
    numbers = corpus.part(collocations)
    shared = numbers != UNIQUE
    columns = numbers[shared]
    bounds = np.append(0, np.cumsum(shared.sum(axis=1))).astype(np.int32)
    shape = (corpus.size, numbers.max(initial=UNIQUE) + 1)
    return csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=shape)


def describe_collocation(corpus: Corpus, row: int, column: int) -> tuple[str, tuple[str, ...]]:
    """A label such as `_ rate` or `the … _`, and the forms in it."""
    first, last = TEMPLATES[column]
    near, forms = corpus.windows.near[row].tolist(), corpus.windows.forms
    if first == last == 0:
        return f"form “{forms[near[NEAR]]}”", ()
    shown = []
    for offset in range(min(first, 0), max(last, 0) + 1):
        if offset == 0 or not first <= offset <= last:
            shown.append("…" if offset else "_")
        elif near[NEAR + offset] != EDGE:
            shown.append(forms[near[NEAR + offset]])
        elif (edge := "(start)" if offset < 0 else "(end)") not in shown:
            shown.append(edge)
    tokens = (near[NEAR + offset] for offset in _offsets((first, last)))
    return " ".join(shown), tuple(forms[token] for token in tokens if token != EDGE)


def _offsets(template: tuple[int, int]) -> list[int]:
    first, last = template
    return [offset for offset in range(first, last + 1) if offset] or [0]
