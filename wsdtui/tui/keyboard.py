"""Decodes the terminal's bytes for Textual, mending two things that SSH makes common."""

import codecs
import re

from textual.drivers import linux_driver

# Textual takes Esc and a quick next key for one unknown sequence, and garbles what follows.
# A focus report between the two ends the sequence, and does nothing else.
_BARE_ESCAPE = re.compile("\x1b(?=[^[O])")
_ENDED_ESCAPE = "\x1b\x1b[I"


class _Decoder:
    def __init__(self) -> None:
        # Textual's own decoder is strict, so one stray byte would end the app.
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")
        self._pending = ""  # an Esc that ended the last read, and was passed on with it

    def decode(self, data: bytes, final: bool = False) -> str:
        text = self._pending + self._utf8.decode(data, final)
        mended = _BARE_ESCAPE.sub(_ENDED_ESCAPE, text)[len(self._pending) :]
        self._pending = "\x1b" if text.endswith("\x1b") else ""
        return mended


def install() -> None:
    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: _Decoder
