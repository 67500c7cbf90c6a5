"""Princeton WordNet, through NLTK. Senses are named by key, since offsets differ between copies."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from wsdtui.domain.errors import UserError
from wsdtui.domain.imports import importing_without
from wsdtui.domain.records import Sense
from wsdtui.domain.words import split_word
from wsdtui.formats.inventories.listing import Listing, wordnet_word

_BY_HAND = (
    "Without a network, copy nltk_data/corpora/wordnet.zip from another machine "
    "to ~/nltk_data/corpora/."
)


class WordNetMissing(UserError):
    """Front ends offer `fetch_wordnet` when they meet this."""


def read(words: Sequence[str]) -> Iterator[Listing]:
    if not words:
        raise UserError("WordNet has too many words to take them all. Name the ones you want.")
    wordnet = _load()
    for word in words:
        for lemma in wordnet.lemmas("_".join(split_word(word)[0].split())):
            synset = lemma.synset()
            sense = Sense(lemma.key(), synset.definition(), tuple(synset.examples()))
            yield Listing(wordnet_word(lemma.name(), synset.pos()), "en", sense)


def fetch_wordnet() -> None:
    """Downloads NLTK's copy into its usual folder."""
    try:
        _nltk().download("wordnet", quiet=True, raise_on_error=True)
    except (OSError, ValueError):
        raise UserError(f"WordNet could not be downloaded. {_BY_HAND}") from None


def _load() -> Any:
    wordnet = _nltk().corpus.wordnet
    try:
        wordnet.ensure_loaded()
    except (LookupError, OSError):
        command = f"{sys.executable} -m nltk.downloader wordnet"
        raise WordNetMissing(f"WordNet is not installed. Run `{command}`. {_BY_HAND}") from None
    return wordnet


def _nltk() -> Any:
    with importing_without("scipy", "sklearn"):
        import nltk
        import nltk.corpus
    return nltk
