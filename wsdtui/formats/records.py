"""Turns the fields of a JSON record or a table's row into contexts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from wsdtui.domain.records import Context, ImportItem, Judgment, Notice, Skipped
from wsdtui.formats.columns import META_PREFIX, plain_name
from wsdtui.formats.provenance import Standing, our_tier, our_verdict, read_standing
from wsdtui.formats.selection import OTHER_WORD, Selection, not_found
from wsdtui.formats.source import Source
from wsdtui.formats.values import BadField, as_name, as_names, checked_span
from wsdtui.text.forms import lemma_of
from wsdtui.text.languages import default_language
from wsdtui.text.targets import Hit

Record = dict[str, Any]  # ours under their roles' names, and the user's under `meta`

_UNLABELLED = Standing()
_WORD_FROM_HIT = "no word is named, so the hit's dictionary form names it; --word names them all"


class Layout:
    """Sorts the fields of records that have the same names."""

    def __init__(self, names: Sequence[str], roles: dict[str, str]) -> None:
        self.roles = roles
        self._renamed = [(role, name) for role, name in roles.items() if role != name]
        self._metadata = []
        self._provenance = []
        for name in names:
            if "tier" in roles and plain_name(name).startswith("provenance."):
                self._provenance.append((name, name.partition(".")[2].strip().lower()))
            elif name not in roles.values():
                self._metadata.append((name, name.removeprefix(META_PREFIX)))

    def sort(self, fields: dict[str, Any]) -> Record:
        """Rearranges `fields` in place, since a new dictionary for each row costs time."""
        meta = {ours: fields.pop(name) for name, ours in self._metadata if name in fields}
        if self._renamed:
            fields.update({role: fields.pop(n) for role, n in self._renamed if n in fields})
        if self._provenance:
            fields["provenance"] = {key: fields[n] for n, key in self._provenance if n in fields}
        fields["meta"] = meta
        return fields


def read_records(
    records: Iterable[tuple[int, Record]], source: Source, selection: Selection
) -> Iterator[ImportItem]:
    remarks: Counter[str] = Counter()
    for line, record in records:
        try:
            yield from _contexts(record, line, source, selection, remarks)
        except BadField as problem:
            raise source.error(line, str(problem)) from None
    for remark, count in remarks.items():
        yield Notice(f"In {count:,} {'row' if count == 1 else 'rows'}, {remark}.")


def _contexts(
    record: Record, line: int, source: Source, selection: Selection, remarks: Counter[str]
) -> Sequence[ImportItem]:
    text = record.get("text")
    if type(text) is not str:
        text = as_name(text, "text")
    if not text or text.isspace():
        return [Skipped("no text", line)]
    word = as_name(record.get("word"), "word").strip()
    if word and not selection.wants(word):
        return [Skipped(OTHER_WORD, line)]

    hits: Sequence[tuple[str, int, int]]
    if span := _marked_span(record, text):
        word = word or selection.options.word
        if not word:
            hit = text[span[0] : span[1]]
            word = lemma_of(hit, selection.options.lang or default_language(hit))
            remarks[_WORD_FROM_HIT] += 1
        hits = [(word, *span)]
    elif not (hits := _found(record, text, word, line, source, selection)):
        return [not_found(line)]

    judgments, proposals, starred, remark = _standing(record, source.name)
    if remark:
        remarks[remark] += 1
    given_id, doc = as_name(record.get("id"), "id"), as_name(record.get("doc"), "doc")
    meta = record["meta"]
    if len(hits) == 1:
        word, start, end = hits[0]
        return [
            Context(word, text, start, end, given_id, doc, meta, "", judgments, proposals, starred)
        ]
    shared = Context("", text, 0, 0, "", doc, meta, "", judgments, proposals, starred)
    return [
        shared._replace(word=word, start=start, end=end, id=given_id and f"{given_id}#{number}")
        for number, (word, start, end) in enumerate(hits, 1)
    ]


def _marked_span(record: Record, text: str) -> tuple[int, int] | None:
    start, end = record.get("start"), record.get("end")
    if type(start) is not int:
        if "span" in record and start is None:
            start, _, end = record["span"].partition(":")
        if start in (None, "") and end in (None, ""):
            return None
    return checked_span(text, start, end)


def _found(
    record: Record, text: str, word: str, line: int, source: Source, selection: Selection
) -> list[Hit]:
    """The occurrences of the form that the record gives, or else of any form of the word."""
    form = as_name(record.get("hit"), "hit").strip()
    if not form:
        return list(selection.finder((word,) if word else selection.words(source, line)).find(text))
    word = word or selection.options.word or form
    return [hit._replace(word=word) for hit in selection.finder((form,)).find(text)]


def _standing(record: Record, file: str) -> Standing:
    sense = record.get("sense")
    if record.keys().isdisjoint(("senses", "tier", "verdict", "confidence", "provenance")):
        if type(sense) is str:
            return _file_label(file, sense)
        if sense is None:
            return _UNLABELLED

    senses, several = as_names(sense, "sense"), as_names(record.get("senses"), "senses")
    # `sense` repeats the first of `senses`. Where it does not, someone has changed it.
    if several and (not senses or senses[0] == several[0]):
        senses = several
    tier, verdict = our_tier(record.get("tier")), our_verdict(record.get("verdict"))
    provenance = record.get("provenance")
    if not tier or type(provenance) is not dict:
        provenance = None
    ours = {"tier": tier, "verdict": verdict, "confidence": tier == "proposal"}
    for name, is_ours in (*ours.items(), ("provenance", provenance is not None)):
        if not is_ours and record.get(name) is not None:
            record["meta"][name] = record[name]
    return read_standing(file, senses, tier, verdict, record.get("confidence"), provenance or {})


@lru_cache(maxsize=4096)
def _file_label(file: str, sense: str) -> Standing:
    senses = as_names(sense, "sense")
    return Standing((Judgment(file, "sense", senses, "file"),)) if senses else _UNLABELLED
