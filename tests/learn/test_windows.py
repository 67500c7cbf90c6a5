import unicodedata

import numpy as np
import pytest

from tests.learn.words import bank_texts, marked
from wsdtui.learn.features import describe_collocation
from wsdtui.text.segmentation import words_of
from wsdtui.text.windows import REACH, read_windows


def placed(corpus, row=0):
    windows = corpus.windows
    own = windows.stretch(row)
    return [
        (windows.forms[word], position)
        for word, position in zip(windows.words[own], windows.positions[own].tolist(), strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Q: The big-band's\x00JAZZ!", ["q", "the", "big", "band", "s", "jazz"]),
        (unicodedata.normalize("NFD", "«Bancă» şi café"), ["bancă", "și", "café"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("转而钻研理论，ok", ["转而", "钻研", "理论", "ok"]),
        ("half\ud800pair 🙂", ["half", "pair"]),
    ],
)
def test_words_in_any_script(text, words):
    assert words_of(text) == words


def test_positions_count_words_and_collocations_see_punctuation():
    corpus = marked("Well, it [took place], sadly")
    assert placed(corpus) == [("well", -2), ("it", -1), ("took", 0), ("place", 0), ("sadly", 1)]
    assert describe_collocation(corpus, 0, 6) == ("it _ ,", ("it", ","))
    assert describe_collocation(corpus, 0, 11)[0] == "_ , sadly (end)"


def test_no_token_straddles_a_chinese_target():
    assert placed(marked("建筑[材料]厂")) == [("建筑", -1), ("材料", 0), ("厂", 1)]


def test_long_texts_are_cut_around_the_target():
    corpus = marked("far " * 5000 + "[x]" + " away" * 5000, "[y]")
    assert [position for _, position in placed(corpus)] == list(range(-REACH, REACH + 1))
    assert placed(corpus, 1) == [("y", 0)]


def test_rows_keep_their_words_across_batches():
    texts = bank_texts(5001)
    assert placed(marked(*texts), 5000) == placed(marked(texts[-1]))
    assert read_windows([]).bounds.tolist() == [0]


def test_a_cached_corpus_reads_no_text():
    stored = {}

    def cache(name, compute):
        return stored[name] if name in stored else stored.setdefault(name, compute())

    terms = marked("rivers [bank] river", cache=cache).terms
    assert np.array_equal(marked("other [words]", cache=cache).terms, terms)
    assert terms[0] == terms[2]
    assert not any(array.dtype == object for part in stored.values() for array in part.values())
