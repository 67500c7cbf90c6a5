"""Users' text, made safe for a terminal."""

_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {0x7F: 0x2421}
_SPACES = dict.fromkeys(map(ord, "\t\n\r\v\f\x85\u2028\u2029"), ord(" "))
# C1 controls can start an escape sequence, and direction overrides reorder the line.
_REPLACED = dict.fromkeys(
    [*range(0x80, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)],
    0xFFFD,
)
_SAFE = _PICTURES | _REPLACED | _SPACES


def printable(text: str) -> str:
    """Replace control characters one for one, so that offsets still hold."""
    return text if text.isprintable() else text.translate(_SAFE)
