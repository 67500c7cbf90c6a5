"""Concordance lines: left, hit and right, as corpus tools export them."""

import re
from collections.abc import Sequence

from wsdtui.formats.records import Record
from wsdtui.formats.selection import Selection
from wsdtui.formats.source import Source
from wsdtui.formats.values import as_name
from wsdtui.text.targets import UNSPACED

_SIDES = ("left", "hit", "right")
_STRUCTURE = re.compile(r"</?(?:s|p|g|doc|coll)(?:\s[^<>]*)?/?>")
_FILE_NAME = re.compile(r".{1,200}\.[A-Za-z][A-Za-z0-9]{1,5}")
_LONE_APOSTROPHE = re.compile(r"(?<!')(?:'')*'(?!')")


def join_sides(record: Record, selection: Selection, source: Source) -> None:
    """Gives the record a text, and offsets if its hit can be told."""
    left, hit, right = _without_tags(
        [_STRUCTURE.sub(" ", as_name(record.pop(side, None), side)).split() for side in _SIDES]
    )
    if not hit and right:  # AntConc 3 starts the right context with the hit
        word = record.get("word")
        finder = selection.finder((word,) if word else selection.words(source))
        first = next(finder.find(right), None)
        if first and first.start == 0:
            record["word"] = first.word
            before = left + _gap(left, right)
            record.update(text=before + right, start=len(before), end=len(before) + first.end)
            return
    before = left + _gap(left, hit or right)
    record["text"] = before + hit + _gap(hit, right) + right
    if hit:
        record.update(start=len(before), end=len(before) + len(hit))


def _gap(before: str, after: str) -> str:
    if not before or not after:
        return ""
    unspaced = UNSPACED.match(before[-1]) or UNSPACED.match(after[0])
    return "" if unspaced and not (before[-1] + after[0]).isascii() else " "


def _without_tags(sides: list[list[str]]) -> list[str]:
    """Strips `word/TAG` or `word_TAG`, when every token of the line has a tag."""
    tokens = [token for side in sides for token in side]
    for mark in "/_":
        if len(tokens) > 2 and all(mark in token[1:] for token in tokens):
            tags = min(token.count(mark, 1) for token in tokens) if mark == "/" else 1
            return [" ".join(token.rsplit(mark, tags)[0] for token in side) for side in sides]
    return [" ".join(side) for side in sides]


def doubles_apostrophes(rows: Sequence[Sequence[str]]) -> bool:
    """Sketch Engine's CSV writes every apostrophe twice."""
    return not any(_LONE_APOSTROPHE.search(cell) for cells in rows for cell in cells[-3:])


def antconc_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """Names for the columns of an AntConc export, which has no header."""
    width = len(rows[0]) if rows else 0
    if not 3 <= width <= 7 or any(len(cells) != width for cells in rows):
        return None
    columns = [[cell.strip() for cell in column] for column in zip(*rows, strict=True)]
    names = [f"column {number}" for number in range(1, width + 1)]
    numbers = [i for i, cells in enumerate(columns) if all(map(str.isdecimal, cells))]
    files = [i for i, cells in enumerate(columns) if all(map(_FILE_NAME.fullmatch, cells))]
    prose = [i for i in range(width) if i not in numbers + files and any(columns[i])]
    if files:
        names[files[0]] = "doc"
    if numbers[:1] == [0]:
        names[0] = "hit number"
    lengths = [sum(map(len, columns[i])) for i in prose]
    if len(prose) == 3 and lengths[1] < min(lengths[0], lengths[2]):
        roles: Sequence[str] = _SIDES
    elif len(prose) in (1, 2) and files and numbers:
        roles = ("left", "right") if len(prose) == 2 else ("text",)
    else:
        return None
    for index, role in zip(prose, roles, strict=True):
        names[index] = role
    return names
