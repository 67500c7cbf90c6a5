"""Context records as JSON Lines."""

from collections.abc import Iterator
from typing import BinaryIO

import orjson

from wsdtui.domain.records import ImportItem
from wsdtui.formats.columns import find_roles, holds_contexts, listed
from wsdtui.formats.concordance import join_sides
from wsdtui.formats.exported import Rows, row_record
from wsdtui.formats.jsonl import read_objects
from wsdtui.formats.records import Layout, Record, read_records
from wsdtui.formats.selection import Selection
from wsdtui.formats.source import Source
from wsdtui.formats.values import BadField


def read(source: Source, selection: Selection) -> Iterator[ImportItem]:
    return read_records(_records(source, selection), source, selection)


def _records(source: Source, selection: Selection) -> Iterator[tuple[int, Record]]:
    layouts: dict[tuple[str, ...], Layout] = {}
    for line, fields in read_objects(source):
        names = tuple(fields)
        try:
            if (layout := layouts.get(names)) is None:
                chosen = selection.options.columns
                if layouts:  # a later record may lack an optional field
                    chosen = {role: name for role, name in chosen.items() if name in names}
                roles = find_roles(names, chosen, in_table=False)
                if not holds_contexts(roles):
                    problem = (
                        f"the record has no 'text'. Its fields are: {listed(names)}. "
                        "Add one, or give --column text=NAME."
                    )
                    raise source.error(line, problem) if layouts else source.foreign(problem, line)
                layout = layouts[names] = Layout(names, roles)
            record = layout.sort(fields)
            if "left" in layout.roles:
                join_sides(record, selection, source)
        except BadField as problem:
            raise source.error(line, str(problem)) from None
        yield line, record


def write(rows: Rows, output: BinaryIO) -> None:
    for row in rows():
        output.write(orjson.dumps(row_record(row), option=orjson.OPT_APPEND_NEWLINE))
