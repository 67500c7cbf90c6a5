"""Lines that answer contexts by id, from a person or an agent. One bad line refuses them all."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import Any, TypeVar

import orjson

from wsdtui.domain.errors import UserError, bad_input
from wsdtui.formats.lines import read_lines
from wsdtui.store import contexts
from wsdtui.store.senses import Inventory
from wsdtui.workbench.bench import Workbench

Answer = TypeVar("Answer")
Fields = Mapping[str, Any]
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read(
    bench: Workbench, path: Path, encoding: str, parse: Callable[[Fields, Inventory], Answer]
) -> list[tuple[int, int, Answer]]:
    name = "stdin" if str(path) == "-" else str(path)
    return resolve(bench, name, read_lines(path, encoding), parse)


def resolve(
    bench: Workbench,
    source: str,
    numbered: Iterable[tuple[int, Fields]],
    parse: Callable[[Fields, Inventory], Answer],
) -> list[tuple[int, int, Answer]]:
    """Each line's word id, row and answer."""
    lines = [(line, str(fields.get("id", "")), fields) for line, fields in numbered]
    places = contexts.locate(bench.db, [name for _, name, _ in lines])
    inventory_of = cache(partial(Inventory, bench.db))
    answers = []
    for line, name, fields in lines:
        try:
            if not name:
                raise UserError('there is no "id". Each line names a context by its id.')
            if name not in places:
                raise contexts.unknown_id(bench.db, name)
            row, word = places[name]
            answers.append((word, row, parse(fields, inventory_of(word))))
        except UserError as error:
            raise bad_input(source, line, f"{error} Nothing was stored.") from error
    return answers


def text(fields: Fields, name: str) -> str:
    value = fields.get(name)
    if isinstance(value, list | dict | bool):
        raise UserError(f'"{name}" must be text.')
    return "" if value is None else str(value)


def number(fields: Fields, name: str, most: float = inf) -> float | None:
    if not (given := text(fields, name).strip()):
        return None
    with suppress(ValueError):
        value = float(given.rstrip("%").replace(",", ".")) / (100 if given.endswith("%") else 1)
        if 0 <= value <= most and value != inf:
            return value
    limits = "0 or more" if most == inf else f"from 0 to {most:g}"
    raise UserError(f'"{name}" is {given}, but must be a number {limits}.')


def flag(fields: Fields, name: str) -> bool | None:
    if fields.get(name) is None:
        return None
    if (value := _FLAGS.get(str(fields[name]).strip().lower())) is None:
        raise UserError(f'"{name}" must be true or false.')
    return value


def senses(fields: Fields, inventory: Inventory) -> tuple[str, ...]:
    """The senses in `sense` or `senses`, under their own names."""
    several = fields.get("senses") or []
    if isinstance(several, str):  # a table's cell
        with suppress(orjson.JSONDecodeError):
            several = orjson.loads(several)
    if not isinstance(several, list):
        raise UserError('"senses" must be a list, such as ["shore", "slope"].')
    names = [inventory.get(str(name)).sense.name for name in several]
    if one := text(fields, "sense"):
        name = inventory.get(one).sense.name
        if names and name not in names:
            raise UserError('"sense" and "senses" differ. Keep one of them.')
        names = names or [name]
    return tuple(dict.fromkeys(names))
