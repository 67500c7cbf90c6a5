"""Small made-up corpora."""

import random

import numpy as np

from wsdtui.domain.records import Sense
from wsdtui.domain.seeds import parse_seed
from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence, Pairs

TOPICS = (
    ["river", "water", "fishing", "muddy", "reeds", "boat", "stream", "willow", "flood", "shore"],
    ["money", "loan", "account", "credit", "manager", "cash", "savings", "debt", "fee", "branch"],
    ["pilot", "wing", "turn", "steep", "aircraft", "glider", "roll", "angle", "flight", "rudder"],
)
FILLERS = ["the", "a", "of", "and", "was", "near", "then", "with", "that", "old", "very", "some"]


def marked(*texts, lang="en", docs=None, **options):
    """A corpus of texts whose targets are in [brackets]."""
    spans = [
        (text.replace("[", "", 1).replace("]", "", 1), text.index("["), text.index("]") - 1)
        for text in texts
    ]
    docs = np.full(len(spans), -1) if docs is None else np.array(docs)
    return Corpus(lambda: iter(spans), docs, lang, **options)


def bank_texts(size, senses=2, noise=0.0):
    """Row r has sense r % senses. Each topical word is from any topic with chance `noise`."""
    chance = random.Random(size)
    texts = []
    for row in range(size):
        topics = [
            chance.randrange(senses) if chance.random() < noise else row % senses for _ in "1234"
        ]
        words = [chance.choice(TOPICS[topic]) for topic in topics] + chance.choices(FILLERS, k=6)
        chance.shuffle(words)
        texts.append(" ".join([*words[:5], "[bank]", *words[5:]]))
    return texts


def bank(size=300, senses=2, noise=0.0, **options):
    return marked(*bank_texts(size, senses, noise), **options), np.arange(size) % senses


def pairs(rows, senses):
    return Pairs(np.array(rows, np.int64), np.array(senses, np.int64))


def evidence_of(senses=2, seeds=(), **fields):
    """`seeds` has a pattern for each sense in turn."""
    return Evidence(
        [Sense(str(sense)) for sense in range(senses)],
        [(sense, parse_seed(seed)) for sense, seed in enumerate(seeds)],
        **fields,
    )


def first_answered(truth, count, **fields):
    return evidence_of(truth.max() + 1, gold=pairs(range(count), truth[:count]), **fields)


def accuracy(fit, truth):
    return np.mean(fit.probabilities.argmax(axis=1) == truth)
