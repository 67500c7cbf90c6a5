"""Șerban and Tătar, "An Agent Approach on Word Sense Disambiguation", section 4."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence, Pairs
from wsdtui.learn.features import bag_of_words
from wsdtui.learn.models.fit import Fit, Term, posterior, shares, word_terms
from wsdtui.learn.seeds import same_root
from wsdtui.text.segmentation import words_of

WORDS_PER_ROUND = 10  # the size of V*, which the paper leaves open

_NEVER = 1e-30  # the prior of a sense without a solved context


def train(corpus: Corpus, evidence: Evidence, solved: Pairs) -> Fit:
    """One round on from the solved contexts, which keep their senses as they do in the paper."""
    word_sets = seed_words(corpus, evidence)
    word_sets |= frequent_words(corpus, solved, word_sets)
    fit = score(corpus, evidence, solved, word_sets)
    guessed = evidence.allowed(solved, corpus.size)
    fit.probabilities[guessed.rows] = 0
    fit.probabilities[guessed] = 1
    return fit


def seed_words(corpus: Corpus, evidence: Evidence) -> np.ndarray:
    """Stems by senses: whether the stem is in the sense's set V_s before the first round."""
    word_sets = np.zeros((corpus.term_count, len(evidence.senses)), bool)
    for sense, pattern in evidence.seeds:
        words = words_of(pattern.text)
        # A phrase, or a word in a fixed place, says nothing about its words elsewhere.
        if len(words) == 1 and not pattern.side and not pattern.position:
            word_sets[corpus.stems.of_form[same_root(corpus, words[0])], sense] = True
    return word_sets


def frequent_words(corpus: Corpus, solved: Pairs, word_sets: np.ndarray) -> np.ndarray:
    """V*: the solved contexts' most frequent new words, each with every sense it occurs in."""
    counts = corpus.part(bag_of_words).T @ shares(solved, corpus.size, word_sets.shape[1])
    totals = np.where(word_sets.any(axis=1), 0, counts.sum(axis=1))
    chosen = np.argsort(-totals, kind="stable")[:WORDS_PER_ROUND]
    chosen = chosen[totals[chosen] > 0]
    additions = np.zeros_like(word_sets)
    additions[chosen] = counts[chosen] > 0
    return additions


def score(corpus: Corpus, evidence: Evidence, solved: Pairs, word_sets: np.ndarray) -> Fit:
    """Formula 7: P(w | s) is 1 for a word in the sense's set, else its relative frequency."""
    bags = corpus.part(bag_of_words)
    counts = np.maximum(bags.T @ np.ones(corpus.size, np.float32), 1)
    # Dividing by the relative frequencies, alike for every sense, leaves only the sets' words.
    scores = word_sets * np.log(counts.sum() / counts)[:, None]
    sizes = np.bincount(solved.senses, minlength=len(evidence.senses))
    log_prior = np.log(np.maximum(sizes / sizes.sum(), _NEVER))

    def terms(row: int) -> list[Term]:
        lines = scores[corpus.terms[corpus.windows.stretch(row)]]
        return [Term("sense frequency", log_prior), *word_terms(corpus, row, lines)]

    return Fit(posterior(bags @ scores + log_prior, evidence.rejected), terms)
