"""What each role on screen looks like. Screens name roles, never colours.

Colours come from the terminal's 16 or the standard 256: they work everywhere and are short to send.
"""

from functools import cache

from rich.style import Style

THEMES = ("terminal", "dark", "light")
_SENSE_COLOURS = 6

_PLAIN = {
    "base": "",
    "bold": "bold",
    "muted": "dim",
    "border": "dim",
    "accent": "bold",
    "key": "bold",
    "good": "",
    "warn": "italic",
    "error": "bold",
    "target": "bold reverse",
    "evidence": "underline",
    "guess": "italic",
    "chip": "bold reverse",
    "cursor": "bold",
    "band": "",
} | {f"sense{index}": "" for index in range(_SENSE_COLOURS)}


def _coloured(senses: str, **roles: str) -> dict[str, str]:
    return _PLAIN | roles | {f"sense{i}": colour for i, colour in enumerate(senses.split())}


_ROLES = {
    "plain": _PLAIN,
    "terminal": _coloured(
        "green cyan magenta yellow bright_blue red",
        accent="bold cyan",
        key="bold cyan",
        good="green",
        warn="yellow",
        error="bold red",
        chip="bold reverse cyan",
    ),
    "dark": _coloured(
        "color(114) color(176) color(75) color(221) color(80) color(210)",
        base="color(253) on color(234)",
        muted="color(246)",
        border="color(240)",
        accent="bold color(111)",
        key="bold color(111)",
        good="color(114)",
        warn="color(215)",
        error="bold color(203)",
        target="bold color(234) on color(222)",
        chip="bold color(234) on color(111)",
        cursor="on color(238)",
        band="on color(236)",
    ),
    "light": _coloured(
        "color(28) color(127) color(26) color(130) color(30) color(160)",
        base="color(235) on color(231)",
        muted="color(242)",
        border="color(249)",
        accent="bold color(25)",
        key="bold color(25)",
        good="color(28)",
        warn="color(130)",
        error="bold color(160)",
        target="bold color(232) on color(222)",
        chip="bold color(231) on color(25)",
        cursor="on color(189)",
        band="on color(254)",
    ),
}


def sense_role(index: int) -> str:
    return f"sense{index % _SENSE_COLOURS}"


@cache
def style(theme: str, roles: str) -> Style:
    """`roles` is separated by spaces, and later ones win."""
    return Style.combine(Style.parse(_ROLES[theme][role]) for role in ("base", *roles.split()))
