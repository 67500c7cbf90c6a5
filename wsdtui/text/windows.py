"""The words around each occurrence of a target, as arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from wsdtui.text.segmentation import BOUNDARY, is_word, tokenise

Span = tuple[str, int, int]  # a text, and where its target starts and ends

REACH = 30  # words kept on each side of the target
NEAR = 3  # tokens kept on each side for collocations, where punctuation counts too
EDGE = 0  # the form beyond either end of a text

_CHARACTERS = 16 * REACH  # no more of a long text is read on either side
_BATCH = 5000


class Windows(NamedTuple):
    """Every context's words, end to end. Row r owns the slice `bounds[r]:bounds[r + 1]`."""

    forms: list[str]  # the vocabulary, folded
    words: np.ndarray  # indexes into `forms`
    positions: np.ndarray  # in words from the target, whose own words are at 0
    bounds: np.ndarray
    near: np.ndarray  # (rows, 2 * NEAR + 1) indexes into `forms`, the target in the middle

    def stretch(self, row: int) -> slice:
        return slice(self.bounds[row], self.bounds[row + 1])

    def rows_of(self, places: np.ndarray) -> np.ndarray:
        """The row that owns each of these places in `words`."""
        return np.searchsorted(self.bounds, places, side="right") - 1

    def places_of(self, rows: np.ndarray | slice) -> tuple[np.ndarray | slice, np.ndarray]:
        """The places of these rows' words, and the bounds of each row among those places."""
        starts, ends = self.bounds[:-1][rows], self.bounds[1:][rows]
        bounds = np.append(0, np.cumsum(ends - starts)).astype(np.int32)
        if isinstance(rows, slice) and len(starts):
            return slice(starts[0], ends[-1]), bounds
        return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts), bounds


def read_windows(spans: Iterable[Span]) -> Windows:
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    vocabulary[BOUNDARY]  # takes the number EDGE
    wordlike = np.zeros(1, bool)
    batches = []
    remaining = iter(spans)
    while True:
        batch = list(islice(remaining, _BATCH))
        tokens = tokenise(_thirds(batch))
        numbers = np.fromiter(map(vocabulary.__getitem__, tokens), np.int32, len(tokens))
        new = list(islice(reversed(vocabulary.keys()), len(vocabulary) - len(wordlike)))
        wordlike = np.append(wordlike, np.fromiter(map(is_word, reversed(new)), bool))
        batches.append(_arrange(numbers, wordlike))
        if len(batch) < _BATCH:
            break
    words, positions, lengths, near = map(np.concatenate, zip(*batches, strict=True))
    bounds = np.append(0, np.cumsum(lengths)).astype(np.int32)
    return Windows(["", *islice(vocabulary, 1, None)], words, positions, bounds, near)


def _thirds(spans: Sequence[Span]) -> list[str]:
    """Left, target and right are tokenised apart, so that no token straddles the target."""
    thirds: list[str] = []
    for text, start, end in spans:
        first = start - _CHARACTERS if start > _CHARACTERS else 0
        thirds += (text[first:start], text[start:end], text[end : end + _CHARACTERS])
    return thirds


def _arrange(tokens: np.ndarray, wordlike: np.ndarray) -> tuple[np.ndarray, ...]:
    """One batch's words, their positions, each row's number of words, and its near tokens."""
    edges = np.flatnonzero(tokens == EDGE)
    opens, before, after, closes = edges[:-1:3], edges[1::3], edges[2::3], edges[3::3]
    steps = np.arange(1, NEAR + 1)
    near = np.column_stack(
        [
            np.maximum(before[:, None] - steps[::-1], opens[:, None]),
            before + 1,
            np.minimum(after[:, None] + steps, closes[:, None]),
        ]
    )

    counted = wordlike[tokens]
    words = tokens[counted]
    so_far = np.cumsum(counted, dtype=np.int32)
    lengths = so_far[closes] - so_far[opens]
    ranks = np.arange(len(words), dtype=np.int32)
    positions = np.minimum(ranks - np.repeat(so_far[before], lengths), 0)
    positions += np.maximum(ranks - np.repeat(so_far[after] - 1, lengths), 0)
    kept = np.abs(positions) <= REACH
    lengths = np.minimum(so_far[before] - so_far[opens], REACH) + so_far[after] - so_far[before]
    lengths += np.minimum(so_far[closes] - so_far[after], REACH)
    return words[kept], positions[kept].astype(np.int8), lengths, tokens[near]
