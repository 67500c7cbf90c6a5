"""Which spellings count as occurrences of a target word."""

import re
from typing import NamedTuple

from wsdtui.domain.words import split_word
from wsdtui.text.folding import fold
from wsdtui.text.roots import dictionary_forms

_WORD_GAP = re.compile(r"[\s_\-‐‑]+")
_ENGLISH_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


class Forms(NamedTuple):
    inflected: set[str]
    related: set[str]  # derived from the word, and left out unless the user asks for them


def plain_form(text: str) -> str:
    """Folded, with one space between a phrase's words however they were joined."""
    folded = fold(text)
    return folded if folded.isalnum() else _WORD_GAP.sub(" ", folded).strip() or folded


def forms_of(word: str, lang: str) -> Forms:
    """A phrase inflects one word at a time: `took place`, `ice creams`, `mothers in law`."""
    lemma, pos = split_word(word)
    parts = plain_form(lemma).split()
    if len(parts) == 1:
        return _english_forms(parts[0], pos) if lang == "en" else Forms(_listed(lemma, lang), set())
    phrases = {
        " ".join([*parts[:index], form, *parts[index + 1 :]])
        for index, part in enumerate(parts)
        for form in forms_of(part, lang).inflected
    }
    return Forms(phrases, set())


def lemma_of(form: str, lang: str) -> str:
    """The dictionary form of a hit, or the hit itself where no dictionary knows it."""
    import simplemma

    plain = plain_form(form)
    if " " in plain or not plain:
        return plain
    try:
        return fold(simplemma.lemmatize(plain, lang))
    except ValueError:  # simplemma has no dictionary for this language
        return plain


def _listed(lemma: str, lang: str) -> set[str]:
    folded = fold(lemma)
    return {plain_form(form) for form in dictionary_forms([folded], lang)[folded]}


def _english_forms(lemma: str, pos: str) -> Forms:
    """LemmInflect's tables know parts of speech, and forms such as `left` that are words too."""
    from lemminflect import getAllInflections, getAllInflectionsOOV

    def flat(table: dict[str, tuple[str, ...]]) -> set[str]:
        return {plain_form(form) for spellings in table.values() for form in spellings}

    table = getAllInflections(lemma)
    word_class = _ENGLISH_CLASSES.get(pos)
    chosen = getAllInflections(lemma, word_class) if pos else table
    if not chosen and len(lemma) > 2 and (pos or not table):
        chosen = getAllInflectionsOOV(lemma, word_class or "NOUN")
    inflected = flat(chosen) | {lemma}
    if not pos and "NN" in table:
        # A noun's participle that has become an adjective is another word: `interesting`.
        inflected -= {
            form
            for form in inflected - {lemma}
            if form.endswith(("ing", "ed")) and getAllInflections(form, "ADJ")
        }
    return Forms(inflected, flat(table) - inflected)
