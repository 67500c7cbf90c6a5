import numpy as np
import pytest

from tests.learn.words import evidence_of, marked, pairs
from wsdtui.domain.seeds import parse_seed
from wsdtui.learn.seeds import match_seed, seed_matches, seeded
from wsdtui.learn.soundness import SeedRecord

TEXTS = (
    "the river [bank] was muddy",
    "a [bank], of the Rivers",
    "river one two three [bank] she sang",
    "the [banks] of the old river",
    "[bank] holiday",
)


def matching(corpus, seed, window=10):
    return np.flatnonzero(match_seed(corpus, parse_seed(seed), window)).tolist()


@pytest.mark.parametrize(
    ("seed", "window", "rows"),
    [
        ("river", 10, [0, 1, 2, 3]),
        ("river", 3, [0, 1]),
        ("river@L", 10, [0, 2]),
        ("river@R", 10, [1, 3]),
        ("river@-1", 10, [0]),
        ("river@+3", 1, [1]),
        ("sing", 10, [2]),
        ('"river bank"', 10, [0]),
        ('"bank of the"@+1', 10, [1, 3]),
        ('"one two"@-2', 10, [2]),
        ('"muddy a"', 10, []),  # the end of one row and the start of the next
        ('"holiday after"', 10, []),
        ("bank", 10, []),  # the target is not its own collocate
        ("absent", 10, []),
    ],
)
def test_seed_patterns(seed, window, rows):
    assert matching(marked(*TEXTS), seed, window) == rows


def test_a_language_without_a_stemmer_matches_whole_words():
    assert matching(marked("mto [benki]", "mtoto [benki]", lang="xx"), "MTO") == [0]


def test_han_seeds_ignore_word_breaks():
    corpus = marked("建筑[材料]很贵", "建筑工人搬[材料]", "学习[材料]", lang="zh")
    assert matching(corpus, "建筑") == [0, 1]
    assert matching(corpus, "建筑材料") == [0]
    assert matching(corpus, "学习@-1") == [2]
    assert matching(corpus, "学习@R") == []


def test_conflicts_and_people_overrule_seeds():
    corpus = marked(
        "river [x]", "loan [x]", "river loan [x]", "river [x]", "river [x]", "river [x]"
    )
    evidence = evidence_of(
        2, ["river", "loan"], gold=pairs([3], [1]), rejected=pairs([4], [0]), excluded=np.array([5])
    )
    assert seed_matches(corpus, evidence)[2].all()
    assert np.array(seeded(corpus, evidence)).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    ("seed", "rows"), [("leaf", [0]), ("leave", [0, 1]), ("see", [2, 3]), ("saw", [2])]
)
def test_a_form_counts_for_every_word_that_it_may_belong_to(seed, rows):
    corpus = marked("[x] leaves", "[x] left", "[x] saw", "[x] seen")
    assert matching(corpus, seed) == rows


def test_a_large_seed_loses_more_by_its_mistakes_and_gains_no_more_by_its_hits():
    def trust(size, right, wrong):
        return SeedRecord(np.arange(size), right, wrong).trust

    assert trust(800, 0, 3) < trust(20, 0, 3) / 5
    assert trust(800, 3, 0) == trust(20, 3, 0) > 1
