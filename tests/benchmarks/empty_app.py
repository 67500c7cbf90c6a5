"""The least that a Textual app can do: show some lines, and replace them at each key."""

from textual.app import App
from textual.widgets import Static


class Empty(App):
    presses = 0

    def compose(self):
        yield Static("ready")

    def on_key(self):
        self.presses += 1
        line = f"{self.presses} pressed " * 12
        self.query_one(Static).update("\n".join([line[:76]] * 18))


if __name__ == "__main__":
    Empty().run()
