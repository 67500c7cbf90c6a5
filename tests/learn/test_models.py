"""What all four models promise."""

from dataclasses import replace

import numpy as np
import pytest

from tests.learn.words import accuracy, bank, bank_texts, evidence_of, first_answered, marked, pairs
from wsdtui.domain.errors import UserError
from wsdtui.domain.models import MODEL_NAMES
from wsdtui.learn.bootstrap import run_rounds
from wsdtui.learn.models import fit
from wsdtui.learn.selection import uncertain_order

every_model = pytest.mark.parametrize("name", MODEL_NAMES)
SEEDS = ["river", "money"]


@every_model
def test_gold_and_seeds_teach_the_senses(name):
    corpus, truth = bank()
    fitted = fit(name, corpus, first_answered(truth, 100, seeds=SEEDS))
    assert fitted.probabilities.dtype == np.float32
    assert np.allclose(fitted.probabilities.sum(axis=1), 1, atol=1e-5)
    assert accuracy(fitted, truth) > (0.6 if name == "serban-tatar" else 0.9)


@every_model
def test_explanations_use_the_words_as_written(name):
    corpus = marked(*bank_texts(200), "rivers beside the [bank]", "some rivers [bank]")
    clues = fit(name, corpus, first_answered(np.arange(200) % 2, 200, seeds=SEEDS)).explain(201)
    assert any(clue.words == ("rivers",) and clue.sense == 0 for clue in clues)
    assert [clue.weight for clue in clues] == sorted((c.weight for c in clues), reverse=True)


@every_model
@pytest.mark.parametrize("senses", [0, 1, 3])
def test_no_evidence_proposes_nothing(name, senses):
    corpus, _ = bank(30)
    evidence = evidence_of(senses)
    assert np.allclose(fit(name, corpus, evidence).probabilities, 1 / max(senses, 2))
    (only,) = run_rounds(name, corpus, evidence, 0.3)
    assert not len(only.rows)
    assert "too little" in only.stop


@every_model
@pytest.mark.parametrize("told", [{"seeds": ["river"]}, {"gold": pairs(range(0, 80, 2), [0] * 40)}])
def test_examples_of_one_sense_do_not_claim_the_others(name, told):
    corpus, truth = bank()
    assert fit(name, corpus, evidence_of(2, **told)).probabilities[truth == 1, 0].max() < 0.8


@every_model
def test_rounds_never_overrule_a_person(name):
    corpus, truth = bank()
    evidence = first_answered(
        truth, 20, seeds=SEEDS, rejected=pairs([20, 21, 21], [0, 0, 1]), excluded=np.arange(22, 40)
    )
    assert fit(name, corpus, evidence).probabilities[20:22].tolist() == [[0, 1], [0, 0]]
    rounds = list(run_rounds(name, corpus, evidence, 0.9))
    for done in rounds:
        assert not np.isin(done.rows, [*range(20), *range(21, 40)]).any()
        assert (done.senses[done.rows == 20] == 1).all()
        assert (done.confidences >= 0.9).all()
    assert [bool(done.stop) for done in rounds] == [False] * (len(rounds) - 1) + [True]
    assert len(rounds[-1].rows) > 150

    *_, again = run_rounds(name, corpus, replace(evidence, guesses=pairs([50], [1])), 0.9)
    assert np.array_equal(again.confidences, rounds[-1].confidences)


@every_model
def test_excluded_rows_teach_nothing_even_through_a_seed(name):
    corpus = marked("river [bank]", "money [bank]", "the [bank]")
    assert not fit(name, corpus, evidence_of(2, SEEDS, excluded=np.array([0, 1]))).informed


@every_model
@pytest.mark.parametrize(
    "texts",
    [
        ["[bank]"],
        ["river [bank]", "[bank] money"],
        ["river [bank]"] * 400,
        ["[&]", "[] !", "river [.]"],
        ["河边的[材料]", "[材料]很贵", "river [材料] money"],
        bank_texts(19),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_corpora_give_probabilities(name, texts):
    corpus = marked(*texts, docs=[0] * len(texts))
    for gold in (pairs([], []), pairs([0], [1]), pairs([0, 0], [0, 1])):
        evidence = evidence_of(3, SEEDS, gold=gold)
        fitted = fit(name, corpus, evidence)
        assert np.allclose(fitted.probabilities.sum(axis=1), 1, atol=1e-5)
        assert all(np.isfinite(clue.weight) for clue in fitted.explain(corpus.size - 1))
        assert list(run_rounds(name, corpus, evidence, 0.95))[-1].stop
        asked = uncertain_order(corpus, evidence, fitted, 5, np.ones(corpus.size, bool))
        assert len(set(asked)) == min(5, evidence.open_rows(corpus.size).sum())


def test_an_unknown_model_names_the_nearest():
    with pytest.raises(UserError, match="Nearest: ig-bayes"):
        fit("igbayes", bank(2)[0], evidence_of())


def test_without_forgets_judgments_and_guesses():
    full = evidence_of(
        gold=pairs([1, 2, 2], [0, 0, 1]), rejected=pairs([3], [0]), guesses=pairs([4], [0])
    )
    left = full.without(np.array([2, 3]))
    assert (left.gold.rows.tolist(), len(left.rejected.rows), len(left.guesses.rows)) == ([1], 0, 0)
