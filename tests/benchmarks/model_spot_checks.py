"""Confidence on words that the text cannot fully tell apart, with and without spot checks.

python -m tests.benchmarks.model_spot_checks
"""

import warnings
from collections import defaultdict
from dataclasses import replace

import numpy as np

from tests.benchmarks.model_data import ENGLISH, bench_words, labelled_words, print_table, slashed
from wsdtui.domain.models import DEFAULT_CONFIDENCE
from wsdtui.learn.evidence import NO_PAIRS, Pairs
from wsdtui.learn.models import fit
from wsdtui.learn.simulation import replay
from wsdtui.store.people import Settings

RUNS = 24  # for each row: its words times their orderings
ANSWERS = 100
REVIEWS = 40
SHUFFLED_SHARE = 0.3


def with_noise(truth, chance):
    return np.where(chance.random(len(truth)) < SHUFFLED_SHARE, chance.permutation(truth), truth)


def proposals(corpus, evidence):
    return fit("ig-bayes", corpus, evidence).confident(evidence, DEFAULT_CONFIDENCE)


def situations(corpus, evidence, truth):
    (point,) = replay(corpus, evidence, truth, [ANSWERS], blind_every=Settings().blind_every)
    evidence = point.evidence
    yield f"{ANSWERS} answers", evidence
    proposed, confidences = proposals(corpus, evidence)
    rows = proposed.rows[np.argsort(confidences)[:REVIEWS]]  # as the `proposed` queue has them
    gold, checks = evidence.gold.plus(Pairs(rows, truth[rows])), np.append(evidence.checks, rows)
    yield f"{REVIEWS} reviews more", replace(evidence, gold=gold, checks=checks)


def shares(corpus, evidence, truth):
    """Of the open rows: those proposed rightly, and those proposed."""
    rows, senses = proposals(corpus, evidence)[0]
    counts = np.array([np.sum(senses == truth[rows]), len(rows)])
    return counts / evidence.open_rows(corpus.size).sum()


def run(name, words, noisy=False):
    results = defaultdict(list)
    for ordering in range(RUNS // len(words)):
        chance = np.random.default_rng(ordering)
        for word in (word.shuffled(ordering) for word in words):
            corpus, truth = word.corpus(), with_noise(word.truth, chance) if noisy else word.truth
            for situation, evidence in situations(corpus, word.evidence, truth):
                ways = (replace(evidence, checks=NO_PAIRS.rows), evidence)
                results[situation].append([shares(corpus, way, truth) for way in ways])
    for situation, runs in results.items():
        means = np.mean(runs, axis=0)
        yield [
            name,
            situation,
            *(slashed([100 * right / all_, 100 * all_]) for right, all_ in means),
        ]


def rows():
    for name in ENGLISH:
        yield from run(name, bench_words(name))
    yield from run("coarse, noisy", bench_words("coarse"), noisy=True)
    yield from run("semcor `be`", labelled_words("formats/semcor", fewest=1000))


if __name__ == "__main__":
    warnings.simplefilter("ignore", RuntimeWarning)  # no proposals, so no precision
    print_table(["Right / proposed at 0.95", "After", "Without checks", "With"], rows())
