"""Whether proposals at confidence N are right at least N of the time.

python -m tests.benchmarks.model_honesty
"""

import warnings
from collections import defaultdict
from dataclasses import replace

import numpy as np

from tests.benchmarks.model_data import ENGLISH, ORDERINGS, bench_words, print_table, slashed
from wsdtui.domain.records import Sense
from wsdtui.learn.models import ig_bayes
from wsdtui.learn.simulation import replay

LEVELS = (0.8, 0.9, 0.95)
WRONG_SEED_DRAWS = 3  # for each ordering
UNUSED_SENSES = [
    Sense("7", "a small group of stars in the southern sky"),
    Sense("8", "United States poet and writer"),
    Sense("9", "a supply held in reserve for future use"),
    Sense("10"),
]
FIRST_ROUND = ", first round only"


def with_wrong_seeds(evidence, chance):
    """One seed in five, and at least one, is moved to another sense."""
    seeds, count = list(evidence.seeds), len(evidence.senses)
    for index in chance.permutation(len(seeds))[: max(round(len(seeds) / 5), 1)]:
        sense, pattern = seeds[index]
        seeds[index] = ((sense + int(chance.integers(1, count))) % count, pattern)
    return replace(evidence, seeds=seeds)


def situations(word, corpus, ordering):
    """Names, and the evidence that an annotator would have gathered."""
    for point in replay(corpus, word.evidence, word.truth, (0, 25, 100)):
        yield f"{point.answers} answers", point.evidence
    for point in replay(corpus, word.evidence, word.truth, (25, 100), queue="proposed"):
        yield f"{point.answers} reviews of proposals", point.evidence
    chance = np.random.default_rng(ordering)
    for _ in range(WRONG_SEED_DRAWS):
        (point,) = replay(corpus, with_wrong_seeds(word.evidence, chance), word.truth, (25,))
        yield "25 answers, wrong seeds", point.evidence
    listed = replace(word.evidence, senses=[*word.evidence.senses, *UNUSED_SENSES])
    (point,) = replay(corpus, listed, word.truth, (25,))
    yield "25 answers, unused senses", point.evidence


def measure(word, fit, evidence):
    """Percent wrong, percent proposed at the last level, and the precision at each."""
    is_open = evidence.open_rows(len(word.truth))
    wrong = np.mean((fit.probabilities.argmax(axis=1) != word.truth) & is_open)
    proposals = [fit.confident(evidence, level)[0] for level in LEVELS]
    precisions = [np.mean(senses == word.truth[rows]) for rows, senses in proposals]
    return 100 * np.array([wrong, len(proposals[-1].rows) / is_open.sum(), *precisions])


def by_sense(word, fit, evidence):
    """For each sense, the proposals at the last level: right, made, and open rows that have it."""
    rows, senses = fit.confident(evidence, LEVELS[-1])[0]
    groups = (
        senses[senses == word.truth[rows]],
        senses,
        word.truth[evidence.open_rows(len(word.truth))],
    )
    return np.array([np.bincount(group, minlength=len(evidence.senses)) for group in groups])


def run(name, encoded, senses):
    """Rows of the main table. Adds each sense's counts after 100 answers to `senses`."""
    results = defaultdict(lambda: defaultdict(list))
    for ordering in range(ORDERINGS[name]):
        for word in (word.shuffled(ordering) for word in bench_words(name)):
            corpus = word.corpus(encoded)
            for situation, evidence in situations(word, corpus, ordering):
                fits = list(ig_bayes.rounds(corpus, evidence))
                results[situation][word.name].append(measure(word, fits[-1], evidence))
                if situation.endswith("answers"):
                    results[situation + FIRST_ROUND][word.name].append(
                        measure(word, fits[0], evidence)
                    )
                if situation == "100 answers":
                    senses[word.name][encoded] += by_sense(word, fits[-1], evidence)
    for situation, words in results.items():
        means = np.array([np.nanmean(runs, axis=0) for runs in words.values()])
        wrong, proposed, *precisions = np.nanmean(means, axis=0)
        worst = np.nan_to_num(means[:, -1], nan=np.inf).argmin()
        yield [
            f"{name}{', encoder' * encoded}",
            situation,
            slashed(precisions),
            f"{proposed:.0f}",
            f"{list(words)[worst]} {means[worst, -1]:.1f}",
            f"{wrong:.1f}",
        ]


def sense_rows(senses):
    for word in (word for name in ENGLISH for word in bench_words(name)):
        for number, sense in enumerate(word.evidence.senses):
            counts = (senses[word.name][encoded][:, number] for encoded in (False, True))
            scores = (slashed(100 * right / np.array(wholes), 0) for right, *wholes in counts)
            yield [sense.name, np.sum(word.truth == number), *scores]


def main():
    warnings.simplefilter("ignore", RuntimeWarning)  # no proposals, so no precision
    senses = defaultdict(lambda: defaultdict(int))
    print_table(
        ["Data", "After", "Right at 0.8 / 0.9 / 0.95", "Proposed", "Worst word", "Wrong"],
        (
            row
            for encoded in (False, True)
            for name in ENGLISH
            for row in run(name, encoded, senses)
        ),
    )
    print_table(["Sense", "Contexts", "Precision / recall", "With the encoder"], sense_rows(senses))


if __name__ == "__main__":
    main()
