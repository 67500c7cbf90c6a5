"""Sparse matrices of the words and the collocations around each target."""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from wsdtui.learn.corpus import Arrays, Corpus
from wsdtui.text.languages import HAN
from wsdtui.text.windows import EDGE, NEAR, REACH

Sparse: TypeAlias = Any  # SciPy has no type annotations

POSITIONS = np.arange(-REACH, REACH + 1)
ANYWHERE = (POSITIONS != 0).astype(np.float32)
# A word beside the target counts three times as much as a distant one.
NEARNESS: np.ndarray = ANYWHERE * (0.6 + 1.8 / np.maximum(np.abs(POSITIONS), 1))

# The target's form, and the usual eleven n-grams around it, as first and last offsets.
TEMPLATES = (
    *((0, 0), (-1, -1), (1, 1), (-2, -2), (2, 2)),
    *((-2, -1), (-1, 1), (1, 2), (-3, -1), (-2, 1), (-1, 2), (1, 3)),
)
UNIQUE = 0  # the column of every collocation that only one context has


def word_matrix(
    corpus: Corpus, by_position: np.ndarray, rows: np.ndarray | slice = slice(None)
) -> Sparse:
    """Rows by stems. Each word counts as much as `by_position` gives its place in POSITIONS."""
    places, bounds = corpus.windows.places_of(rows)
    weights = np.roll(by_position, -REACH).astype(np.float32).take(corpus.windows.positions[places])
    shape = (len(bounds) - 1, corpus.term_count)
    return csr_array((weights, corpus.terms[places], bounds), shape=shape)


def bag_of_words(corpus: Corpus) -> Sparse:
    return word_matrix(corpus, ANYWHERE)


def character_matrix(corpus: Corpus) -> Sparse:
    """Stems by the Han characters in them, which relate words as stems do in other scripts."""
    numbers: dict[str, int] = {}
    terms, columns = [], []
    for stem, term in corpus.stems.numbers.items():
        for character in () if stem.isascii() else HAN.findall(stem):
            terms.append(term)
            columns.append(numbers.setdefault(character, len(numbers)))
    shape = (corpus.term_count, len(numbers))
    return csr_array((np.ones(len(terms), np.float32), (terms, columns)), shape=shape)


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


def collocation_matrix(corpus: Corpus, rows: np.ndarray | slice) -> Sparse:
    """Rows by collocations, with an entry for each template in turn. Those for UNIQUE are 0."""
    numbers = corpus.part(collocations)[rows]
    bounds = np.arange(0, numbers.size + 1, len(TEMPLATES), dtype=np.int32)
    shared = (numbers.ravel() != UNIQUE).astype(np.float32)
    shape = (len(numbers), corpus.part(_collocation_count))
    return csr_array((shared, numbers.ravel(), bounds), shape=shape)


def _collocation_count(corpus: Corpus) -> int:
    return int(corpus.part(collocations).max(initial=UNIQUE)) + 1


def row_sums(matrix: Sparse) -> np.ndarray:
    sums: np.ndarray = matrix @ np.ones(matrix.shape[1], np.float32)
    return sums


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
