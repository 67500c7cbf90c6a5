"""Keeps libraries from loading heavy optional companions that wsdtui never asks them to use."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing_without(*packages: str) -> Iterator[None]:
    """Make `packages` look uninstalled. NLTK and sqlite-utils each start a second sooner."""
    hidden = [name for name in packages if name not in sys.modules]
    for name in hidden:
        sys.modules[name] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
