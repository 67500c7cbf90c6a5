"""Field values, which JSON gives with types and tables give as text."""

import re
from typing import Any

import orjson

_GROUPED = re.compile(r"[0-9]{1,3}(?:[,\s'][0-9]{3}){1,4}")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,15}(?:[.,][0-9]*)?(?:[eE]\+?[0-9]{1,2})?")
_FLAGS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class BadField(Exception):
    """The cause and the fix. Whoever catches it adds the file and the line."""


def as_name(value: Any, field: str) -> str:
    """An id, a word or a sense. Numbers are names too."""
    if type(value) is str:
        return value
    if value is None:
        return ""
    if type(value) in (int, float):
        return str(int(value) if value == int(value) else value)
    raise BadField(f"'{field}' must be text, not {_shown(value)}.")


def as_names(value: Any, field: str) -> tuple[str, ...]:
    """One name or a list of them. A table's cell holds a list as JSON."""
    if type(value) is str:
        if not value.startswith('["'):
            return (name,) if (name := value.strip()) else ()
        value = as_json(value, field)
    values = value if type(value) is list else [value]
    return tuple(dict.fromkeys(filter(None, (as_name(item, field).strip() for item in values))))


def checked_span(text: str, start: Any, end: Any) -> tuple[int, int]:
    if type(start) is not int or type(end) is not int:
        start, end = _as_offset(start, "start"), _as_offset(end, "end")
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise BadField(
            f"the offsets {start}-{end} mark no word in a text of {len(text)} characters. "
            "Count characters from 0, with the end exclusive."
        )
    return start, end


def _as_offset(value: Any, field: str) -> int:
    if value is None or value == "":
        raise BadField(f"'{field}' is missing. Give both 'start' and 'end', or neither.")
    text = str(value).strip()
    if text.isdecimal() and len(text) < 16:
        return int(text)
    if _GROUPED.fullmatch(text):
        return int(re.sub(r"\D", "", text))
    if not _DECIMAL.fullmatch(text) or not (number := float(text.replace(",", "."))).is_integer():
        raise BadField(
            f"'{field}' must be a whole number, not {_shown(value)}. "
            "If these are not offsets, give --column start=none --column end=none."
        )
    return int(number)


def as_number(value: Any, field: str) -> float | None:
    if value is None or value == "":
        return None
    text = str(value).strip().replace(",", ".")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        number = -1
    if not 0 <= number < float("inf"):
        raise BadField(f"'{field}' must be a number from 0 up, not {_shown(value)}.")
    return number


def as_flag(value: Any, field: str) -> bool | None:
    if value is None or value == "":
        return None
    flag = _FLAGS.get(str(value).strip().lower())
    if flag is None:
        raise BadField(f"'{field}' must be true or false, not {_shown(value)}.")
    return flag


def as_choice(value: Any, field: str, choices: tuple[str, ...]) -> Any:
    choice = str(value).strip().lower()
    if choice not in choices:
        raise BadField(f"'{field}' must be one of {', '.join(choices)}, not {_shown(value)}.")
    return choice


def as_json(value: Any, field: str) -> Any:
    if type(value) is not str:
        return value
    try:
        return orjson.loads(value)
    except orjson.JSONDecodeError:
        raise BadField(f"'{field}' is not valid JSON. Restore it or empty it.") from None


def _shown(value: Any) -> str:
    return repr(value)[:60]
