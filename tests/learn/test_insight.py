"""Selection, simulation, and what is shown beside proposals."""

from dataclasses import replace

import numpy as np

from tests.learn.words import TOPICS, bank, bank_texts, evidence_of, first_answered, marked, pairs
from wsdtui.domain.records import Sense
from wsdtui.domain.seeds import parse_seed
from wsdtui.learn.bootstrap import run_rounds
from wsdtui.learn.clusters import usage_clusters
from wsdtui.learn.models import fit
from wsdtui.learn.review import doubted_gold, nearest_judged
from wsdtui.learn.seeds import match_seed
from wsdtui.learn.selection import uncertain_order
from wsdtui.learn.simulation import replay
from wsdtui.learn.suggestions import strongest_collocations, suggest_seeds


def ask(corpus, evidence, count, among=None):
    among = np.ones(corpus.size, bool) if among is None else among
    return uncertain_order(corpus, evidence, fit("ig-bayes", corpus, evidence), count, among)


def test_first_questions_spread_over_the_uses():
    corpus, truth = bank(senses=3)
    assert set(truth[ask(corpus, evidence_of(3), 3)]) == {0, 1, 2}


def test_questions_go_where_the_model_is_lost():
    corpus, truth = bank(senses=3)
    known = np.flatnonzero(truth < 2)[:60]
    assert truth[ask(corpus, evidence_of(3, gold=pairs(known, truth[known])), 1)] == [2]


def test_a_longer_batch_extends_a_shorter_one():
    corpus, truth = bank(900, noise=0.4)
    evidence = first_answered(truth, 10, excluded=np.arange(10, 20))
    rows = ask(corpus, evidence, 400, np.arange(900) < 700)
    assert len(set(rows)) == 400
    assert 20 <= rows.min() < rows.max() < 700
    assert np.array_equal(rows[:5], ask(corpus, evidence, 5, np.arange(900) < 700))


def test_replay_answers_until_nothing_is_left():
    corpus, truth = bank(40, noise=0.5)
    truth[:10] = -1
    points = list(replay(corpus, evidence_of(), truth, [0, 7, 50, 60]))
    assert [point.answers for point in points] == [0, 7, 30]
    assert points[0][1:4] == (0.5, 0, None)
    assert points[-1].wrong == 0
    assert sorted(points[-1].evidence.gold.rows) == list(range(10, 40))


def test_the_proposed_queue_reviews_only_proposals():
    corpus, truth = bank(noise=0.3)
    evidence = evidence_of(2, ["river", "money"])
    *_, last = run_rounds("ig-bayes", corpus, evidence, 0.9)
    (point,) = replay(corpus, evidence, truth, [5], confidence=0.9, queue="proposed")
    assert np.isin(point.evidence.gold.rows, last.rows).all()


def test_rounds_name_each_senses_words():
    first, *_ = run_rounds("ig-bayes", bank()[0], evidence_of(2, ["river", "money"]), 0.8)
    assert [len(set(first.learned[sense]) & set(TOPICS[sense])) for sense in (0, 1)] == [5, 5]


def test_clusters_find_the_senses_without_evidence():
    corpus, truth = bank(senses=3)
    clusters = usage_clusters(corpus, 3)
    assert {truth[cluster.rows[0]] for cluster in clusters} == {0, 1, 2}
    for rows, collocates in clusters:
        assert np.mean(truth[rows] == truth[rows[0]]) > 0.95
        assert set(collocates) <= set(TOPICS[truth[rows[0]]])


def suggest(corpus, evidence, count):
    return suggest_seeds(corpus, evidence, fit("ig-bayes", corpus, evidence), count)


def test_function_words_and_numbers_are_not_suggested():
    texts = ["which 12 old [interest] in chess"] * 4 + ["the high [interest] rate"] * 20
    evidence = evidence_of(gold=pairs([0, 1, 4, 5], [0, 0, 1, 1]))
    assert [s.pattern for s in suggest(marked(*texts), evidence, 9) if s.sense == 0] == ["old"]


def test_suggested_seeds_are_new_and_counted():
    corpus, truth = bank()
    suggestions = suggest(corpus, first_answered(truth, 80, seeds=["river"]), 4)
    assert [suggestion.sense for suggestion in suggestions] == [0] * 4 + [1] * 4
    for sense, pattern, matches, precision in suggestions:
        assert pattern != "river"
        assert parse_seed(pattern).text in TOPICS[sense]
        assert (matches, precision) == (match_seed(corpus, parse_seed(pattern), 10).sum(), 1)


def test_glosses_suggest_seeds_before_there_is_gold():
    senses = [Sense("1", "the land beside rivers"), Sense("2", "the giver of loans")]
    suggestions = suggest(bank()[0], replace(evidence_of(), senses=senses), 5)
    assert [(s.sense, s.pattern, s.precision) for s in suggestions] == [
        (0, "river", None),
        (1, "loan", None),
    ]


def test_strongest_collocations_include_positions():
    corpus = marked(*["high [interest] rate"] * 5, *["rate keen [interest] high"] * 5)
    found = strongest_collocations(
        corpus, evidence_of(gold=pairs(range(10), [0] * 5 + [1] * 5)), 20
    )
    assert dict(found[0])["_ rate"] == np.float32(np.log(11))
    assert "keen" in dict(found[1])


def test_a_slip_is_doubted():
    corpus, truth = bank()
    truth[7] = 0
    (doubt,) = doubted_gold(corpus, first_answered(truth, 100))
    assert doubt[:2] == (7, 1)
    assert doubt.probability > 0.9


def test_the_nearest_judged_row_is_never_the_row_itself():
    texts = bank_texts(100)
    corpus, evidence = marked(*texts, texts[4]), first_answered(np.arange(100) % 2, 30)
    copy, own = nearest_judged(corpus, evidence, np.array([100, 4]), 3)
    assert copy[0] == 4
    assert own[:2] == copy[1:]


def test_tiny_words_have_little_to_show():
    corpus = marked("[bank]")
    for evidence in (evidence_of(0), evidence_of(1, gold=pairs([0], [0])), evidence_of(2, ["x"])):
        assert suggest(corpus, evidence, 3) == []
        assert not any(strongest_collocations(corpus, evidence, 3).values())
        assert doubted_gold(corpus, evidence) == []
        assert nearest_judged(corpus, evidence, np.array([0]), 3) == [[]]
    assert [cluster.rows.tolist() for cluster in usage_clusters(corpus, 4)] == [[0]]
