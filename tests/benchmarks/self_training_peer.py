"""The peer of the whole pipeline: stem, vectorise, self-train and write labels. Stores nothing.

python self_training_peer.py CONTEXTS.jsonl SEEDS.csv OUTPUT.jsonl
"""

import csv
import json
import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.semi_supervised import SelfTrainingClassifier


def main(contexts, seeds, output):
    stem, words = cache(SnowballStemmer("english").stem), re.compile(r"\w+").findall
    with contexts.open() as file:
        records = [json.loads(line) for line in file]
    vectoriser = CountVectorizer(analyzer=lambda text: map(stem, words(text.lower())))
    counts = vectoriser.fit_transform(record["text"] for record in records)
    seeded = list(csv.DictReader(seeds.read_text().splitlines()))
    senses = sorted({seed["sense"] for seed in seeded})
    labels = np.full(len(records), -1)
    for seed in seeded:
        column = counts[:, vectoriser.vocabulary_[stem(seed["seed"])]]
        labels[column.nonzero()[0]] = senses.index(seed["sense"])
    model = SelfTrainingClassifier(MultinomialNB(), threshold=0.95).fit(counts, labels)
    with output.open("w") as file:
        for record, label in zip(records, model.transduction_.tolist(), strict=True):
            if label >= 0:
                file.write(json.dumps(record | {"sense": senses[label]}) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
