"""The widget that shows the workbench, and repaints only the cells that changed."""

from collections.abc import Sequence

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from wsdtui.tui.drawing import Line, width_of
from wsdtui.tui.themes import style


class Canvas(Widget):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.is_drawn = True  # whether Textual has taken the latest lines
        self._theme = "plain"

    def show(self, lines: Sequence[Line], theme: str) -> None:
        before, self.lines = self.lines, lines
        if theme != self._theme or len(before) != len(lines):
            self._theme, self.is_drawn = theme, False
            self.refresh()
        elif changed := [
            _difference(old, new, y)
            for y, (old, new) in enumerate(zip(before, lines, strict=True))
            if old != new
        ]:
            self.is_drawn = False
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        self.is_drawn = True
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        spans = self.lines[y] if y < len(self.lines) else []
        segments = [Segment(text, style(self._theme, roles)) for text, roles in spans]
        return (
            Strip(segments).simplify().adjust_cell_length(self.size.width, style(self._theme, ""))
        )


def _difference(old: Line, new: Line, y: int) -> Region:
    """The cells between the spans that both lines start with and those that both end with."""
    shortest = min(len(old), len(new))
    same_start = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    same_end = next(
        (i for i in range(shortest - same_start) if old[~i] != new[~i]), shortest - same_start
    )
    x = width_of(new[:same_start])
    return Region(x, y, max(1, width_of(new[same_start : len(new) - same_end])), 1)
