"""The record that JSONL, CSV and XLSX exports share."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import orjson

from wsdtui.domain.records import Context, Row
from wsdtui.formats import provenance
from wsdtui.formats.columns import META_PREFIX, is_reserved

Rows = Callable[[], Iterable[Row]]  # each call starts a fresh stream, grouped by word

_LEADING_COLUMNS = ("id", "word", "text", "start", "end", "doc", "sense")
_STANDING_COLUMNS = ("senses", "verdict", "tier", "confidence")
_PROVENANCE_COLUMNS = {name: f"provenance.{name}" for name in provenance.FIELDS}


def context_record(context: Context) -> dict[str, Any]:
    """A context and its metadata, without any label."""
    return _with_metadata(_located(context), context)


def row_record(row: Row) -> dict[str, Any]:
    record = _located(row.context)
    if row.senses and row.tier in ("gold", "proposal"):
        record["sense"] = row.senses[0]
        if len(row.senses) > 1:
            record["senses"] = row.senses
    elif row.judgment and row.tier == "settled":
        record["verdict"] = row.judgment.verdict
    record["tier"] = row.tier
    if row.proposal and row.proposal.confidence is not None:
        record["confidence"] = row.proposal.confidence
    _with_metadata(record, row.context)
    if fields := provenance.provenance_of(row):
        record["provenance"] = fields
    return record


def table_rows(rows: Rows) -> Iterator[list[Any]]:
    """The header, then each row's cells. A first pass finds the columns that are in use."""
    used: dict[str, Any] = {"tier": None}
    for row in rows():
        record = row_record(row)
        used.update(record)
        for name in record.get("provenance", ()):
            used[_PROVENANCE_COLUMNS[name]] = None
    ours = {*_LEADING_COLUMNS, *_STANDING_COLUMNS, "provenance", *_PROVENANCE_COLUMNS.values()}
    columns = [
        *_LEADING_COLUMNS,
        *(name for name in _STANDING_COLUMNS if name in used),
        *(name for name in used if name not in ours),
    ]
    details = [name for name, column in _PROVENANCE_COLUMNS.items() if column in used]
    yield columns + [_PROVENANCE_COLUMNS[name] for name in details]
    for row in rows():
        record = row_record(row)
        cells = [*map(record.get, columns), *map(record.get("provenance", {}).get, details)]
        yield [
            cell if type(cell) in _PLAIN_CELLS else orjson.dumps(cell).decode() for cell in cells
        ]


_PLAIN_CELLS = frozenset({str, int, float, type(None)})


def _located(context: Context) -> dict[str, Any]:
    return {
        "id": context.id,
        "word": context.word,
        "text": context.text,
        "start": context.start,
        "end": context.end,
        "doc": context.doc,
    }


def _with_metadata(record: dict[str, Any], context: Context) -> dict[str, Any]:
    for name, value in context.meta.items():
        record[_exported_name(name)] = value
    return record


@lru_cache(maxsize=4096)
def _exported_name(name: str) -> str:
    return META_PREFIX + name if is_reserved(name) else name
