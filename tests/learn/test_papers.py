"""The baselines against their sources."""

import random
import re
from dataclasses import replace
from math import exp, log

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from tests.learn.words import bank_texts, evidence_of, first_answered, marked, pairs
from wsdtui.domain.seeds import parse_seed
from wsdtui.learn.bootstrap import run_rounds
from wsdtui.learn.gain import GAIN_POSITIONS, TABLE_1, measure_gain
from wsdtui.learn.models import fit


def test_naive_bayes_agrees_with_scikit_learn():
    texts, truth = bank_texts(90, senses=3, noise=0.6), np.arange(90) % 3
    bags = [text.replace("[bank]", "") for text in texts]
    counter = CountVectorizer(token_pattern=r"\w+").fit(bags[:7])
    theirs = MultinomialNB().fit(counter.transform(bags[:7]), truth[:7])
    ours = fit("naive-bayes", marked(*texts), first_answered(truth, 7))
    assert np.allclose(ours.probabilities, theirs.predict_proba(counter.transform(bags)), atol=1e-5)


def test_yu_follows_formulas_13_and_14_with_gains_as_exponents():
    corpus = marked("red [x] sky", "red [x] sea", "sky [x] red", "red [x] red")
    evidence = evidence_of(gold=pairs([0, 1, 2], [0, 0, 1]))
    vocabulary = corpus.term_count

    def odds(left_gain, right_gain):
        first, second = 2 + 0.5 * vocabulary, 1 + 0.5 * vocabulary
        left, right = (2.5 / first) / (0.5 / second), (0.5 / first) / (1.5 / second)
        return exp(log(2.01 / 1.01) + left_gain * log(left) + right_gain * log(right))

    first, second = fit("yu", corpus, evidence).probabilities[3]
    assert first / second == pytest.approx(odds(2.273, 2.306), rel=1e-4)
    measured = replace(evidence, position_gain=np.where(GAIN_POSITIONS == -1, 3.0, 0.5))
    first, second = fit("yu", corpus, measured).probabilities[3]
    assert first / second == pytest.approx(odds(3, 0.5), rel=1e-4)


def test_serban_tatar_grows_word_sets_from_the_decision_list():
    corpus = marked(
        "song guitar [band]", "paper clip [band]", "guitar [band]", "[band] clip", "[band]"
    )
    evidence = evidence_of(2, ["song", "paper"])
    listed, grown, last = run_rounds("serban-tatar", corpus, evidence, 0.7)
    assert (listed.number, listed.rows.tolist()) == (0, [0, 1])
    assert grown.learned == {0: ["guitar"], 1: ["clip"]}
    assert grown.senses.tolist() == [0, 1, 0, 1]
    assert grown.confidences[2] == pytest.approx(1 / (1 + 2 / 9), abs=0.05)
    assert (last.added, last.stop) == (0, "nothing new reached the confidence")

    agreed = fit("serban-tatar", corpus, replace(evidence, guesses=pairs([2, 3], [1, 1])))
    assert agreed.probabilities[:4].argmax(axis=1).tolist() == [0, 1, 1, 1]


def test_serban_tatar_on_the_papers_band_example(public_data):
    _, names, seeds, *texts = (public_data / "formats/band.txt").read_text().splitlines()
    corpus = marked(*(re.sub("(?i)band", r"[\g<0>]", re.sub(r"[][]", "", text)) for text in texts))
    patterns = [(int(n) - 1, parse_seed(word)) for word, n in re.findall(r"(\w+) (\d)", seeds)]
    evidence = replace(evidence_of(len(names.split())), seeds=patterns)
    published = np.array([{2: 3, 4: 0, 10: 0, 11: 0, 12: 2, 15: 0}.get(n, 1) for n in range(1, 20)])

    listed, *_, last = run_rounds("serban-tatar", corpus, evidence, 0.5)
    assert len(listed.rows) == 11
    assert np.array_equal(listed.senses, published[listed.rows])
    assert (last.rows[last.senses != published] + 1).tolist() == [4, 10, 15]


def test_gain_finds_the_positions_that_depend_on_the_word():
    chance = random.Random(0)
    numbers = [[chance.randrange(60) for _ in range(20)] for _ in range(700)]
    gain = measure_gain((" ".join(f"a{n} b{n}" for n in line) for line in numbers), "xx")
    assert (gain.measured, gain.tokens) == (True, 28_000)
    beside = np.abs(gain.positions) == 1
    assert gain.values[beside].min() > 2
    assert gain.values[np.abs(gain.positions) > 1].max() < 1.01  # only whether it is an a or a b


def test_a_small_corpus_gets_table_1():
    gain = measure_gain(["too few words"], "en")
    assert (gain.measured, gain.tokens) == (False, 3)
    assert gain.values is TABLE_1
    assert dict(zip(gain.positions, gain.values, strict=True))[-7] == 0.196
