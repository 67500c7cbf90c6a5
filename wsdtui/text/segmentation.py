"""Splits text into folded words and punctuation marks, in any script."""

import re
import string
import unicodedata
from collections.abc import Iterable

from wsdtui.text.folding import fold
from wsdtui.text.languages import HAN

# Folded text has no capitals, so no text can contain this token.
BOUNDARY = "Q"

_HAN_RUN = re.compile(f"{HAN.pattern}+")
_ASCII_MARKS = set(string.punctuation) | set(map(chr, [*range(0x20), 0x7F]))
_JOINERS = "\u200c\u200d"


def is_word(token: str) -> bool:
    return token[:1].isalnum()


def words_of(text: str) -> list[str]:
    return [token for token in tokenise([text]) if token != BOUNDARY and is_word(token)]


def tokenise(texts: Iterable[str]) -> list[str]:
    """The tokens of all the texts, with BOUNDARY before each text and after the last.

    Padding each kind of mark with spaces and splitting once is several times faster than a
    regular expression, and keeps combining marks on their letters.
    """
    joined = f" {BOUNDARY} ".join(["", *map(fold, texts), ""])
    marks = _ASCII_MARKS
    if not joined.isascii():
        characters = set(joined)
        marks = set(filter(_is_mark, characters))
        if any(map(HAN.match, characters)):
            joined = _segment_han(joined)
    for mark in marks:
        joined = joined.replace(mark, f" {mark} " if mark.isprintable() else " ")
    return joined.split()


def _is_mark(character: str) -> bool:
    in_word = unicodedata.category(character)[0] in "LMN" or character in _JOINERS
    return not in_word and character != " "


def _segment_han(text: str) -> str:
    import rjieba

    return _HAN_RUN.sub(lambda run: f" {' '.join(rjieba.cut(run[0]))} ", text)
