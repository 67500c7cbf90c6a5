"""Cells of CSV and TSV files."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from wsdtui.formats.exported import Rows, table_rows
from wsdtui.formats.formulas import guarded
from wsdtui.formats.source import MAX_LINE, Source

SEPARATORS = "\t,;|"

Cells = tuple[int, list[str]]  # a line number and its cells


def sample_rows(source: Source, separator: str, count: int) -> list[Cells]:
    """The first lines, each parsed on its own, so that a stray quote hides no header."""
    lines = islice(enumerate(source.head.split("\n"), 1), count)
    return [
        (number, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
        for number, line in lines
    ]


def read_cells(source: Source, separator: str, first_line: int) -> Iterator[Cells]:
    csv.field_size_limit(MAX_LINE)
    quoted = separator != "\t" or _quotes_its_cells(source, first_line)
    opening = source.head.split("\n")[first_line - 1]
    reader = csv.reader(
        islice(source.lines(), first_line - 1, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t" and f"{separator} " in opening,
        strict=True,
    )
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        problem = 'a quoted cell is not closed properly. Inside one, write each " as "".'
        raise source.error(line, problem) from None


def _quotes_its_cells(source: Source, first_line: int) -> bool:
    """Spreadsheets quote cells in TSV. In corpus tools' TSV, a quote is just a character."""
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in islice(source.lines(), first_line - 1, None):
            last_line = line
            yield line

    try:
        for cells in csv.reader(lines(), delimiter="\t", strict=True):
            for cell in cells if '"' in last_line else ():
                if "\n" not in cell and '"' in cell and cell.replace('"', '""') not in last_line:
                    return False
                if "\n" in cell and cell.count("\t") >= max(1, len(cells) - 1):
                    return False  # a lone quote has swallowed whole rows
    except csv.Error:
        return False
    return True


def write(rows: Rows, output: BinaryIO) -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    table = map(guarded, table_rows(rows))
    while batch := list(islice(table, 1000)):
        writer.writerows(batch)
        output.write(buffer.getvalue().encode())
        buffer.seek(0)
        buffer.truncate()
