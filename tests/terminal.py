"""A program in a real pseudo-terminal, with the screen that it draws."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import psutil
import pyte

WSDTUI = [sys.executable, "-m", "wsdtui"]


class Terminal:
    def __init__(self, command, columns=80, rows=24, **environment):
        self.fd, child_end = os.openpty()
        fcntl.ioctl(child_end, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [str(part) for part in command],
            stdin=child_end,
            stdout=child_end,
            stderr=child_end,
            env=inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(child_end)
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.received = bytearray()
        self.last_byte = 0.0

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self.fd, keys.encode() if isinstance(keys, str) else keys)

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
        self.fd = None

    def read(self, timeout):
        """Take what has arrived, and say whether there was anything."""
        if not select.select([self.fd], [], [], timeout)[0]:
            return False
        try:
            data = os.read(self.fd, 1 << 16)
        except OSError:  # the program has gone
            return False
        self.last_byte = time.perf_counter()
        self.received += data
        self._stream.feed(data)
        return bool(data)

    def settle(self, quiet=0.2):
        while self.read(quiet):
            pass

    def wait_for(self, wanted, timeout=40):
        """Wait for some text, or for a test of the screen's text. Returns when it arrived."""
        deadline = time.monotonic() + timeout
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            alive = self.read(0.05) or self.process.poll() is None
            assert alive and time.monotonic() < deadline, f"no {wanted!r} in:\n{self.text}"
        return self.last_byte

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


def processes_using(path):
    """The ids of the running processes that have this path on their command line."""
    running = psutil.process_iter(["cmdline"])
    return [process.pid for process in running if str(path) in (process.info["cmdline"] or ())]


def peak_megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024
