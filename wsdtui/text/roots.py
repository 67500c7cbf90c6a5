"""Stems and inflected forms. Both libraries load on first use, since they start slowly."""

from collections.abc import Callable, Iterable
from functools import cache

from wsdtui.domain.imports import importing_without
from wsdtui.text.folding import fold
from wsdtui.text.languages import SNOWBALL


@cache
def stemmer(lang: str) -> Callable[[str], str]:
    """Maps a folded word to its stem. A language that Snowball lacks keeps its words whole."""
    if lang not in SNOWBALL:
        return str
    with importing_without("scipy", "sklearn"):
        from nltk.stem.snowball import SnowballStemmer
    stem: Callable[[str], str] = SnowballStemmer(SNOWBALL[lang]).stem
    return cache(stem)


def dictionary_forms(lemmas: Iterable[str], lang: str) -> dict[str, set[str]]:
    """Each folded lemma's forms, itself and irregular ones included: sing, sings, sang, sung."""
    forms = {lemma: {lemma} for lemma in lemmas}
    for lemma, found in forms.items():
        found.update(map(fold, _forms_by_lemma(lang).get(lemma, ())))
    return forms


@cache
def _forms_by_lemma(lang: str) -> dict[str, list[str]]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        dictionary = DefaultDictionaryFactory().get_dictionary("nb" if lang == "no" else lang)
    except ValueError:  # simplemma has no dictionary for this language
        return {}
    forms: dict[str, list[str]] = {}
    for form, lemma in dictionary.items():
        forms.setdefault(fold(lemma), []).append(form)
    return forms
