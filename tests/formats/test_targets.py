import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsdtui.text.forms import plain_form
from wsdtui.text.sentences import REACH, context_span
from wsdtui.text.targets import TargetFinder


def found(word, text, **options):
    return [text[start:end] for _, start, end in TargetFinder([word], **options).find(text)]


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        ("hard", "Harder, HARDEST, hardly, hardware", ["Harder", "HARDEST"]),
        ("sing", "She sang; the singer is singing a single", ["sang", "singing"]),
        ("mouse", "Mice and a mouse's tail", ["Mice", "mouse"]),
        ("leave", "He left, leaving leaves", ["left", "leaving", "leaves"]),
        ("bank", "banking, banker, _bank_, big-bank, bank2", ["banking", "bank", "bank"]),
        ("bank.n", "banks banked banking", ["banks"]),
        ("interest", "interests, interesting, interested", ["interests"]),
        ("interest.v", "interesting, interested", ["interesting", "interested"]),
        ("zorb", "zorbs and a zorb", ["zorbs", "zorb"]),
        ("take place", "It took\n  place. Take\n\nplace", ["took\n  place"]),
        ("ice_cream", "ice-creams and ice cream", ["ice-creams", "ice cream"]),
        ("C++", "in C++, not C", ["C++"]),
        ("bank", "用bank表示", ["bank"]),
    ],
)
def test_english_forms(word, text, expected):
    assert found(word, text) == expected


def test_derivations_are_counted_and_can_be_added():
    finder = TargetFinder(["interest"])
    assert not list(finder.find("Interesting, interesting"))
    assert finder.left_out == {"interesting": 2}
    text = "interesting interests interest"
    options = {"forms": ["interesting"], "exclude": ["Interests"]}
    assert found("interest", text, **options) == ["interesting", "interest"]


@pytest.mark.parametrize("normal_form", ["NFC", "NFD"])
@pytest.mark.parametrize("word", ["țară", "ţară", unicodedata.normalize("NFD", "țară")])
def test_romanian_however_it_is_typed(word, normal_form):
    forms = [unicodedata.normalize(normal_form, form) for form in ("Țării", "ţări", "ŢARA")]
    assert found(word, " și ".join([*forms, "tare"]), lang="ro") == forms


def test_romanian_irregular_plural():
    assert found("bancă", "Două bănci și un banc.", lang="ro") == ["bănci"]


def test_chinese_follows_the_segmenter():
    finder = TargetFinder(["中医"])
    assert [hit[1:] for hit in finder.find("他是中医，在中医院学中医理论。")] == [(2, 4), (10, 12)]
    assert finder.left_out == {"中医院": 1}


def test_an_unknown_language_matches_the_exact_form():
    assert found("kala", "Kala kalat kala", lang="xx") == ["Kala", "kala"]
    assert found("कम", "कमी कम", lang="xx") == ["कम"]
    assert found("橋", "あの橋を渡る", lang="ja") == ["橋"]


def test_many_words_in_one_pass():
    hits = TargetFinder(["bank.n", "bank.v", "plant"]).find("banked plants bank")
    assert [hit.word for hit in hits] == ["bank.v", "plant", "bank.n", "bank.v"]


def context_of(text):
    start = text.index("bank")
    left, right = context_span(text, start, start + 4)
    return text[left:right]


def test_a_context_is_its_sentence():
    sentence = (
        "Dr. Hale of the U.S. office sat on the bank for 3.5 hours\nand watched it all go by."
    )
    assert context_of(f"It rained. {sentence} Then she left.") == sentence


def test_a_short_sentence_gets_neighbours_from_its_paragraph():
    assert context_of("One. Two! A bank. Three? Four.") == "Two! A bank. Three?"
    assert context_of("Title\n\nA bank. Three.\n\nFour.") == "A bank. Three."


def test_a_context_without_punctuation_is_bounded():
    context = context_of("word " * 1000 + "bank" + " word" * 1000)
    assert len(context) <= 2 * REACH + 4
    assert set(context.split()) == {"word", "bank"}


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.sampled_from(["bank", "BANKS", "Banked"]), st.text())
def test_offsets_hold_under_any_unicode(before, form, after):
    text = f"{before} {form} {after}"
    hits = list(TargetFinder(["bank"]).find(text))
    assert (len(before) + 1, len(before) + 1 + len(form)) in [hit[1:] for hit in hits]
    for _, start, end in hits:
        left, right = context_span(text, start, end)
        assert left <= start < end <= right
        assert plain_form(text[start:end]).startswith("bank")
