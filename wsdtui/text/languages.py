"""Language codes, and what each language needs."""

import re
from collections.abc import Iterable

from wsdtui.domain.errors import UserError

SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
_OTHER_NAMES = {
    "ar": "ara arb",
    "da": "dan",
    "de": "deu ger",
    "en": "eng",
    "es": "spa",
    "fi": "fin",
    "fr": "fra fre",
    "hu": "hun",
    "it": "ita",
    "ja": "jpn japanese",
    "nl": "nld dut",
    "no": "nor nb nob nn nno",
    "pt": "por",
    "ro": "ron rum",
    "ru": "rus",
    "sv": "swe",
    "zh": "zho chi cmn chinese",
}
_CODES = {name: code for code, name in SNOWBALL.items()} | {
    name: code for code, names in _OTHER_NAMES.items() for name in names.split()
}
HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_ENGLISH_WORDS = re.compile(
    r"\b(?:the|of|and|to|that|with|is|was|for|it|at|by|from|they|she|this|are|you)\b", re.IGNORECASE
)


def language_code(name: str) -> str:
    """`ro` for `ro`, `ron`, `Romanian` or `ro-RO`. Any other language keeps its name."""
    base = re.split("[-_]", name.strip().lower())[0]
    if not base.isalpha():
        raise UserError(f"'{name}' is not a language. Give a code such as en, ro or zh.")
    return _CODES.get(base, base)


def default_language(word: str) -> str:
    """The language of a word when neither the user nor the file names one."""
    return "zh" if HAN.search(word) else "en"


def looks_english(texts: Iterable[str]) -> bool:
    """English prose is about one fifth these few words; other languages have almost none."""
    sample = " ".join(texts)
    return len(_ENGLISH_WORDS.findall(sample)) >= 0.06 * len(sample.split())
