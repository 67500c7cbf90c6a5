"""The words and collocations that mark each sense, and seeds made from them."""

from typing import NamedTuple

import numpy as np

from wsdtui.domain.seeds import SeedPattern
from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import NO_PAIRS, Evidence, Pairs
from wsdtui.learn.features import (
    POSITIONS,
    UNIQUE,
    collocation_matrix,
    collocations,
    describe_collocation,
    word_matrix,
)
from wsdtui.learn.glosses import gloss_terms
from wsdtui.learn.keyness import keyness, presence, strongest
from wsdtui.learn.models import Fit
from wsdtui.learn.sampling import sample
from wsdtui.learn.seeds import seed_rows, seeded

SAMPLE = 20_000  # labelled rows read
LIKELY = 0.5
MIN_PRECISION = 0.75
MAX_SEED_SHARE = 0.3  # a word in more of the contexts than this is a function word
CANDIDATES_PER_SUGGESTION = 3
SMOOTHING = 0.5


class SeedSuggestion(NamedTuple):
    sense: int
    pattern: str
    matches: int  # contexts
    precision: float | None  # among the gold contexts that it matches; None if it matches none


def suggest_seeds(corpus: Corpus, evidence: Evidence, fit: Fit, count: int) -> list[SeedSuggestion]:
    """Up to `count` new seeds for each sense, best first: from its contexts, then its gloss.

    A few gold rows share words by chance, so the contexts include the model's likely guesses.
    """
    if not corpus.size or not evidence.senses:
        return []
    is_gold = np.zeros((corpus.size, len(evidence.senses)), bool)
    is_gold[evidence.gold] = True
    judged = ~evidence.open_rows(corpus.size)
    judged[evidence.excluded] = False
    taken = {seed_rows(corpus, seed, evidence.window).tobytes() for _, seed in evidence.seeds}
    guessed = fit.confident(evidence, LIKELY)[0] if len(evidence.gold.rows) else NO_PAIRS
    labels = evidence.gold.plus(guessed)
    typical = _typical_patterns(corpus, evidence, labels, count * CANDIDATES_PER_SUGGESTION)
    suggestions = []
    for sense, terms in enumerate(gloss_terms(corpus, evidence.senses)):
        found: list[SeedSuggestion] = []
        for pattern in typical[sense] + [SeedPattern(corpus.spell(term)) for term in terms]:
            if len(found) >= count:
                break
            rows = seed_rows(corpus, pattern, evidence.window)
            checked = is_gold[rows[judged[rows]], sense]
            precision = float(checked.mean()) if len(checked) else None
            if not len(rows) or rows.tobytes() in taken:
                continue
            if precision is None or precision >= MIN_PRECISION:
                taken.add(rows.tobytes())
                found.append(SeedSuggestion(sense, str(pattern), len(rows), precision))
        suggestions += found
    return suggestions


def strongest_collocations(
    corpus: Corpus, evidence: Evidence, count: int
) -> dict[int, list[tuple[str, float]]]:
    """Each sense's surest words and collocations in gold and seeded rows, with their log-odds."""
    found: dict[int, list[tuple[str, float]]] = {sense: [] for sense in range(len(evidence.senses))}
    rows, members = _members(evidence.gold.plus(seeded(corpus, evidence)), len(evidence.senses))
    if not len(rows):
        return found
    matrices = (presence(corpus, rows), collocation_matrix(corpus, rows))
    counts = np.vstack([matrix.T @ members for matrix in matrices])
    totals = np.concatenate([matrix.sum(axis=0) for matrix in matrices])
    sizes = members.sum(axis=0)
    scores = keyness(counts, sizes, totals, len(rows)) * (counts > 1)
    numbers = corpus.part(collocations)[rows]
    for sense, listed in found.items():
        for feature in strongest(scores[:, sense], count):
            inside = counts[feature, sense]
            here = (inside + SMOOTHING) / (sizes[sense] + 2 * SMOOTHING)
            there = (totals[feature] - inside + SMOOTHING) / (len(rows) - sizes[sense] + 1)
            if (number := feature - corpus.term_count) > UNIQUE:
                index, column = np.argwhere(numbers == number)[0].tolist()
                label = describe_collocation(corpus, int(rows[index]), column)[0]
            else:
                label = corpus.spell(feature)
            if here > there:
                listed.append((label, float(np.log(here / there))))
    return found


def _members(labels: Pairs, senses: int) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the labelled rows, and for each of them a 1 under each of its senses."""
    rows = sample(np.unique(labels.rows), SAMPLE)
    labels = labels.where(np.isin(labels.rows, rows))
    members = np.zeros((len(rows), senses), np.float32)
    members[np.searchsorted(rows, labels.rows), labels.senses] = 1
    return rows, members


def _typical_patterns(
    corpus: Corpus, evidence: Evidence, labels: Pairs, count: int
) -> list[list[SeedPattern]]:
    """Each sense's most typical words: in the window, or right beside the target."""
    rows, members = _members(labels, len(evidence.senses))
    pool = sample(np.arange(corpus.size), SAMPLE)
    too_common = presence(corpus, pool, evidence.window).sum(axis=0) > MAX_SEED_SHARE * len(pool)
    places = (0, -1, 1)
    matrices = [presence(corpus, rows, evidence.window)]
    matrices += [word_matrix(corpus, np.equal(POSITIONS, place), rows) for place in places[1:]]
    counts = np.vstack([matrix.T @ members for matrix in matrices])
    totals = np.concatenate([matrix.sum(axis=0) for matrix in matrices])
    scores = keyness(counts, members.sum(axis=0), totals, len(rows))
    scores[(counts < 2) | (counts < MIN_PRECISION * totals[:, None])] = 0
    scores[np.flatnonzero(too_common)] = 0
    patterns: list[list[SeedPattern]] = []
    for column in scores.T:
        ranked = (divmod(feature, corpus.term_count) for feature in strongest(column, count))
        spelled = ((corpus.spell(term), places[place]) for place, term in ranked)
        patterns.append([SeedPattern(word, position=at) for word, at in spelled])
    return patterns
