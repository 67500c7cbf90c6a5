"""Answer keys: lines of `word id sense…` for Senseval, and `id sense…` for unified XML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from wsdtui.domain.records import Judgment, Notice, Row, Verdict
from wsdtui.formats.source import Source, open_source

_VERDICT_CODES: dict[str, Verdict] = {"U": "unassignable", "P": "name", "NOT-TARGET": "not-target"}
_CODES = {verdict: code for code, verdict in _VERDICT_CODES.items()}
_KEY_NAME = re.compile(r"(?:[._-]gold)?[._]key(?:\.txt)?$|^key$", re.IGNORECASE)
_DATA_NAME = re.compile(r"(?:\.data)?\.(?:xml|pos)$", re.IGNORECASE)
_WEIGHT = re.compile(r"/[0-9]*\.?[0-9]+$")
_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")
# WordNet's sense keys hold `%1:`, so only a percent sign before two hex digits is an escape.
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})+")
_UNSAFE = r"%(?=[0-9A-F]{2})|[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]|/(?=[0-9.]+$)|^!(?=!)"
_UNSAFE_IN_XML, _UNSAFE_IN_KEY = re.compile(_UNSAFE), re.compile(rf"{_UNSAFE}|\s")


def is_key_file(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith((".key", ".key.txt"))


def escaped(name: str, in_key: bool) -> str:
    """An id or a sense, with what the format cannot hold written as in a URL."""
    pattern = _UNSAFE_IN_KEY if in_key else _UNSAFE_IN_XML
    return pattern.sub(lambda match: _percent_coded(match[0]), name)


def unescaped(name: str) -> str:
    if "%" not in name:
        return name
    return _ESCAPES.sub(_percent_decoded, name)


def _percent_coded(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())


def _percent_decoded(match: re.Match[str]) -> str:
    try:
        return bytes.fromhex(match[0].replace("%", "")).decode()
    except UnicodeDecodeError:
        return match[0]


def answers_of(row: Row, in_key: bool) -> list[str]:
    """Only gold and settled rows have answers."""
    if row.tier == "settled" and row.judgment:
        return [_CODES[row.judgment.verdict]]
    senses = row.senses if row.tier == "gold" else ()
    return [_percent_coded(s) if s in _VERDICT_CODES else escaped(s, in_key) for s in senses]


@lru_cache(maxsize=65536)
def label(file: str, answers: tuple[str, ...]) -> tuple[Judgment, ...]:
    """`U` and `P` are verdicts. Beside a real sense they are a remark on it."""
    names = dict.fromkeys(_WEIGHT.sub("", answer.strip()) for answer in answers)
    verdicts = [_VERDICT_CODES[name] for name in names if name in _VERDICT_CODES]
    senses = tuple(unescaped(name) for name in names if name and name not in _VERDICT_CODES)
    if senses:
        note = f"also marked: {', '.join(verdicts)}" if verdicts else ""
        return (Judgment(file, "sense", senses, "file", note=note),)
    return (Judgment(file, verdicts[0], (), "file"),) if verdicts else ()


class Key:
    """One key file. Each answer is taken once, so what remains matched nothing."""

    def __init__(self, path: Path, encoding: str, names_words: bool) -> None:
        self.labels: dict[str, tuple[Judgment, ...]] = {}
        self.unused: set[str] = set()
        self._unpadded: dict[str, str] | None = None
        with open_source(path, encoding) as source:
            self.name = source.name
            for line, text in enumerate(source.lines(), 1):
                if fields := text.partition("!!")[0].split():
                    self._add(source, line, fields, names_words)
        self.unused = set(self.labels)

    def _add(self, source: Source, line: int, fields: list[str], names_words: bool) -> None:
        if len(fields) < 2:
            raise source.error(line, "the line has no answer. Give an id and its senses.")
        word = fields.pop(0) if names_words and len(fields) > 2 else ""
        instance = unescaped(fields[0])
        if instance in self.labels and word:  # some tasks number each word's instances from 1
            instance = f"{word} {instance}"
        self.labels[instance] = label(self.name, tuple(fields[1:]))

    def take(self, word: str, instance: str) -> tuple[Judgment, ...] | None:
        found = next((name for name in (f"{word} {instance}", instance) if name in self.labels), "")
        found = found or self._unpadded_ids().get(_LEADING_ZEROS.sub("", instance), "")
        self.unused.discard(found)
        return self.labels.get(found)

    def _unpadded_ids(self) -> dict[str, str]:
        """A key may say `.01` where its XML says `.1`."""
        if self._unpadded is None:
            self._unpadded = {_LEADING_ZEROS.sub("", name): name for name in self.labels}
        return self._unpadded


class KeyFiles:
    """The keys of one import. A key named after a file serves that file alone."""

    def __init__(self, keys: Sequence[Path], data: Sequence[Path], encoding: str) -> None:
        self._paths = list(dict.fromkeys(keys))
        self._data = data
        self._encoding = encoding

    def for_file(self, path: Path, source: Source) -> Iterable[Key]:
        return []

    def notices(self) -> Iterator[Notice]:
        return iter(())
