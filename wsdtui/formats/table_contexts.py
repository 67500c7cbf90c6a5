"""Contexts from a table that has a text column, or left, hit and right."""

from collections.abc import Iterator, Mapping, Sequence

from wsdtui.domain.records import ImportItem
from wsdtui.formats import concordance, tables
from wsdtui.formats.columns import find_roles, holds_contexts, no_text_column, plain_name
from wsdtui.formats.records import Layout, Record, read_records
from wsdtui.formats.selection import Selection
from wsdtui.formats.source import Source
from wsdtui.formats.tables import Grid, Table
from wsdtui.formats.values import BadField

_SKETCH_ENGINE_COLUMNS = ["left", "kwic", "right"]
_LONGEST_NAME = 60


def looks_like_table(source: Source) -> bool:
    """For files whose names do not say. Prose has commas too, so the rows must line up."""
    views = [grid for grid in tables.grids(source) if grid.usual_width > 1]
    table = tables.find_table(source, views, lambda cells: _header_score(cells, {}))
    if table and len(table.header) >= table.grid.usual_width:
        return True
    return _antconc_table(source, [grid for grid in views if grid.name == "\t"]) is not None


def read(source: Source, selection: Selection) -> Iterator[ImportItem]:
    views = tables.grids(source)
    if not any(grid.sample for grid in views):
        return iter(())
    chosen = selection.options.columns
    table = _find_table(source, views, chosen)
    try:
        roles = find_roles(table.header, chosen, in_table=True)
    except BadField as problem:
        raise source.error(table.first_line, str(problem)) from None
    if not holds_contexts(roles):
        raise source.foreign(no_text_column(table.header), table.first_line)
    for role, name in roles.items():
        if role not in chosen and table.is_repeated(name):
            fix = f"Rename one, or give --column {role}=NUMBER."
            raise source.error(table.first_line, f"two columns are named '{name}'. {fix}")
    return read_records(_records(table, roles, selection), source, selection)


def _find_table(source: Source, views: Sequence[Grid], chosen: Mapping[str, str]) -> Table:
    table = tables.find_table(source, views, lambda cells: _header_score(cells, chosen))
    table = table or _antconc_table(source, views)
    if table:
        return table
    grid = tables.widest(views)
    line, cells = tables.first_full_row(grid)
    if chosen and all(map(str.isdecimal, chosen.values())) and not _has_header(grid, line):
        return tables.table_at(source, grid, line, [""] * len(cells))._replace(has_header=False)
    return tables.table_at(source, grid, line, cells)


def _header_score(cells: list[str], chosen: Mapping[str, str]) -> int:
    names = [cell for cell in cells if 0 < len(cell) <= _LONGEST_NAME]
    by_name = {role: name for role, name in chosen.items() if not name.isdecimal()}
    try:
        roles = find_roles(names, by_name, in_table=True)
    except BadField:
        return 0
    numbered = len(by_name) < len(chosen) and len(cells) > 1
    return len(roles) if holds_contexts(roles) or numbered else 0


def _has_header(grid: Grid, line: int) -> bool:
    """Names are short, and a row of data holds a sentence."""
    cells = dict(grid.sample)[line]
    return all(
        len(cell.split()) <= 2 and 0 < len(cell) <= 20 and not cell.isdecimal() and cell.isascii()
        for cell in cells
    )


def _antconc_table(source: Source, views: Sequence[Grid]) -> Table | None:
    for grid in views:
        line, _ = tables.first_full_row(grid)
        rows = [cells for number, cells in grid.sample if number >= line]
        if grid.name == "\t":  # quotes are plain characters here, and the sample may end mid-line
            rows = [text.split("\t") for text in source.head.split("\n")[line - 1 : line + 39]]
            rows = [cells for cells in rows if any(map(str.strip, cells))]
        header = concordance.antconc_header(rows)
        if header and (grid.name == "\t" or "doc" in header):
            return Table(source, grid, header, line, has_header=False)
    return None


def _records(
    table: Table, roles: dict[str, str], selection: Selection
) -> Iterator[tuple[int, Record]]:
    layout = Layout(table.header, roles)
    doubled = [plain_name(name) for name in table.header[-3:]] == _SKETCH_ENGINE_COLUMNS and (
        concordance.doubles_apostrophes([c for n, c in table.grid.sample if n > table.first_line])
    )
    known = set(table.header)
    for line, fields in table.rows():
        unnamed = (
            {name: fields.pop(name) for name in sorted(fields.keys() - known)}
            if table.source.is_zip
            else None
        )
        if doubled:
            fields = {name: cell.replace("''", "'") for name, cell in fields.items()}
        record = layout.sort(fields)
        if unnamed:
            record["meta"] |= unnamed
        if "left" in roles:
            concordance.join_sides(record, selection, table.source)
        yield line, record
