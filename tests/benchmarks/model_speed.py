"""Preparing, retraining and rescoring one large word, beside scikit-learn and NLTK.

    python -m tests.benchmarks.model_speed [--contexts 100000] [--no-peers]

Figures are CPU seconds. Set OMP_NUM_THREADS=1, so that idle threads are not counted.
"""

import argparse
import json
import resource
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.corpus import SEEDS, write_contexts
from tests.benchmarks.model_data import print_table
from wsdtui.domain.records import Context, Sense
from wsdtui.domain.seeds import parse_seed
from wsdtui.learn.bootstrap import run_rounds
from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence, Pairs
from wsdtui.learn.models import fit

GOLD_COUNTS = (100, 2000)
REPEATS = 5


def seconds(work, *arguments, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return float(np.median(times))


def read_spans(file):
    with file.open() as lines:
        for record in map(json.loads, lines):
            yield record["text"], record["start"], record["end"]


def our_rows(file, evidence, truth, retrained):
    for name in ("naive-bayes", "ig-bayes"):
        corpus = Corpus(lambda: read_spans(file), np.full(len(truth), -1), "en")
        taken = seconds(list, run_rounds(name, corpus, evidence, 0.95))
        yield [f"Prepare and bootstrap, {name}", f"{taken:.2f}"]
    for count in (*GOLD_COUNTS, len(truth) * 9 // 10):
        answered = replace(evidence, gold=Pairs(np.arange(count), truth[:count]))
        retrained[count] = seconds(fit, "ig-bayes", corpus, answered, repeats=REPEATS)
        yield [f"Retrain and rescore, {count:,} gold", f"{retrained[count]:.3f}"]
    checked = replace(evidence, gold=Pairs(np.arange(100), truth[:100]), checks=np.arange(10))
    taken = seconds(fit, "ig-bayes", corpus, checked, repeats=REPEATS)
    yield ["Retrain and rescore, 100 gold with spot checks", f"{taken:.3f}"]
    yield ["Peak memory in MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024]


def peer_rows(file, truth, retrained):
    from tests.benchmarks import peers  # only now, to keep it out of our time and memory

    contexts = [Context("", *span) for span in read_spans(file)]
    bags = [dict.fromkeys(peers.stems(context), True) for context in contexts]
    with_collocations = peers.tfidf(contexts, peers.stems_and_collocations)
    systems = (
        ("Logistic regression, words", peers.logistic_refit, peers.tfidf(contexts), REPEATS),
        ("Logistic regression, words and collocations", peers.logistic_refit, with_collocations, 1),
        ("NLTK naive Bayes", peers.nltk_refit, bags, 1),
    )
    for name, refit, features, repeats in systems:
        row = [name]
        for count in GOLD_COUNTS:
            taken = seconds(refit, features, np.arange(count), truth, repeats=repeats)
            row.append(f"{taken:.2f} ({taken / retrained[count]:.1f}x ours)")
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contexts", type=int, default=100_000)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    names = list(SEEDS)
    seeds = [(names.index(name), parse_seed(seed)) for name in SEEDS for seed in SEEDS[name]]
    evidence = Evidence([Sense(name) for name in names], seeds)
    with TemporaryDirectory() as folder:
        file = Path(folder, "contexts.jsonl")
        truth = np.array([*map(names.index, write_contexts(file, options.contexts))])
        retrained = {}
        print_table(
            [f"{len(truth):,} contexts", "Seconds"], our_rows(file, evidence, truth, retrained)
        )
        if not options.no_peers:
            header = ["Peer", *(f"{count:,} gold" for count in GOLD_COUNTS)]
            print_table(header, peer_rows(file, truth, retrained))


if __name__ == "__main__":
    main()
