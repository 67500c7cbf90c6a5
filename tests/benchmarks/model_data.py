"""The labelled public words that the model benchmarks share."""

import json
import os
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import gettempdir

import numpy as np

from wsdtui.domain.models import DEFAULT_ENCODER
from wsdtui.domain.records import Context, Sense
from wsdtui.domain.seeds import parse_seed
from wsdtui.formats.options import ReadOptions
from wsdtui.formats.reading import read
from wsdtui.learn.corpus import Corpus, HeldVectors
from wsdtui.learn.encoder import Encoder
from wsdtui.learn.evidence import Evidence, Pairs

ENGLISH = ("senseval", "coarse")
ORDERINGS = {"senseval": 20, "coarse": 5}  # a mean over only two words is noisy
VECTOR_FOLDER = Path(gettempdir(), "wsdtui-benchmark-vectors")


@dataclass
class Word:
    name: str
    all_contexts: list[Context]
    evidence: Evidence  # its senses and seeds
    order: np.ndarray
    lang: str = "en"

    @cached_property
    def contexts(self):
        return [self.all_contexts[row] for row in self.order]

    @cached_property
    def truth(self):
        names = [sense.name for sense in self.evidence.senses]
        return np.array([names.index(context.judgments[0].senses[0]) for context in self.contexts])

    @property
    def vectors(self):
        file = VECTOR_FOLDER / f"{self.name}-{len(self.order)}.npy"
        if not file.exists():
            VECTOR_FOLDER.mkdir(exist_ok=True)
            np.save(file, _encoder().encode(context[1:4] for context in self.all_contexts))
        return np.load(file)[self.order]

    def corpus(self, encoded=False, documents=True):
        names = [context.doc for context in self.contexts]
        docs = np.unique(names, return_inverse=True)[1]
        return Corpus(
            lambda: (context[1:4] for context in self.contexts),
            docs if documents and any(names) else np.full(len(names), -1),
            self.lang,
            vectors=HeldVectors(np.arange(len(names)), self.vectors) if encoded else None,
        )

    def shuffled(self, ordering):
        """Ordering 0 is the file's."""
        order = np.random.default_rng(ordering).permutation(len(self.order))
        return replace(self, order=order) if ordering else self

    def answered(self, rows):
        """Evidence with these rows as gold, and no seeds."""
        return replace(self.evidence, seeds=(), gold=Pairs(rows, self.truth[rows]))


def public(path):
    return Path(os.environ["WSDTUI_PUBLIC_DATA"], path)


@cache
def bench_words(name):
    seeds = json.loads(public("bench/seeds.json").read_text())
    words = labelled_words(f"bench/{name}.jsonl", lang="zh" if name == "chinese" else "en")
    for word in words:
        listed = seeds.get(word.name, {})
        numbers = {sense.name: number for number, sense in enumerate(word.evidence.senses)}
        patterns = [(numbers[s], parse_seed(seed)) for s in listed for seed in listed[s]]
        word.evidence = replace(word.evidence, seeds=patterns)
    return words


def labelled_words(path, key="", lang="en", fewest=1):
    """The words of a public file that have several senses. A context counts with its first."""
    found = defaultdict(list)
    for _, items in read([public(path)], ReadOptions(keys=(public(key),) if key else ())):
        for item in items:
            if isinstance(item, Context) and item.judgments and item.judgments[0].senses:
                found[item.word].append(item)
    words = []
    for name, contexts in found.items():
        senses = sorted({context.judgments[0].senses[0] for context in contexts})
        if len(senses) > 1 and len(contexts) >= fewest:
            evidence = Evidence([Sense(sense) for sense in senses])
            words.append(Word(name, contexts, evidence, np.arange(len(contexts)), lang))
    return words


def print_table(header, rows):
    """As Markdown, a row at a time, since rows are slow to come."""
    print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def slashed(figures, digits=1):
    return " / ".join("–" if np.isnan(figure) else f"{figure:.{digits}f}" for figure in figures)


@cache
def _encoder():
    return Encoder(DEFAULT_ENCODER, download=True)
