"""How many contexts are still wrong after a number of answers, beside scikit-learn peers.

python -m tests.benchmarks.model_effort
"""

from dataclasses import replace

import numpy as np

from tests.benchmarks import peers
from tests.benchmarks.model_data import ENGLISH, ORDERINGS, bench_words, print_table, slashed
from wsdtui.domain.records import Sense
from wsdtui.learn.simulation import replay

BUDGETS = (0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100)
SHOWN = (0, 25, 100)

STRENGTHS = (10, 100)  # a peer's values of C, of which the best at 100 answers is reported
PEERS = ("Peer: TF-IDF", "Peer: sentence vectors", "Peer: target and sentence vectors")


def peer_errors(name):
    """Percent wrong: peers by budgets, averaged over words."""
    runs = []
    for word in bench_words(name):
        vectors = peers.minilm_vectors(word.contexts)
        runs.append(
            [
                [peers.margin_sampling(word, features, strength, SHOWN) for strength in STRENGTHS]
                for features in (peers.tfidf(word.contexts), np.hsplit(vectors, 2)[1], vectors)
            ]
        )
    return [min(tried, key=lambda errors: errors[-1]) for tried in 100 * np.mean(runs, axis=0)]


def our_errors(name, encoded, budgets=BUDGETS, numbered=False):
    """Percent wrong: orderings by budgets, averaged over words."""
    runs = []
    for ordering in range(ORDERINGS[name]):
        runs.append([])
        for word in (word.shuffled(ordering) for word in bench_words(name)):
            evidence = word.evidence
            if numbered:
                evidence = replace(evidence, senses=[Sense(str(n)) for n in np.unique(word.truth)])
            points = replay(word.corpus(encoded), evidence, word.truth, budgets)
            runs[-1].append([point.wrong for point in points])
    return 100 * np.mean(runs, axis=1)


def answers_to_match(errors, goal):
    return next((n for n, error in zip(BUDGETS, errors, strict=True) if error <= goal), "over 100")


def main():
    shown = [BUDGETS.index(budget) for budget in SHOWN]
    ours, theirs = {}, {}

    def rows():
        for system, encoded in (("ig-bayes", False), ("ig-bayes, encoder", True)):
            runs = ours[system] = [our_errors(name, encoded) for name in ENGLISH]
            yield [system, *(slashed(run.mean(axis=0)[shown], 2) for run in runs)]
            yield ["… standard deviation", *(slashed(run.std(axis=0)[shown], 2) for run in runs)]
            numbered = our_errors("coarse", encoded, SHOWN, numbered=True)
            yield ["… with numbers for sense names", "", slashed(numbered.mean(axis=0), 2)]
        for peer, *by_data in zip(PEERS, *map(peer_errors, ENGLISH), strict=True):
            theirs[peer] = by_data
            yield [peer, *(slashed(errors, 2) for errors in theirs[peer])]

    print_table(["Percent wrong after 0 / 25 / 100 answers", *ENGLISH], rows())
    print_table(
        ["Answers to match a peer's 100", *(f"{s}: {name}" for s in ours for name in ENGLISH)],
        (
            [peer]
            + [
                answers_to_match(run.mean(axis=0), errors[-1])
                for runs in ours.values()
                for run, errors in zip(runs, theirs[peer], strict=True)
            ]
            for peer in PEERS
        ),
    )


if __name__ == "__main__":
    main()
