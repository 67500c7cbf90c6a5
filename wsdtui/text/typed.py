"""Small values as people type them, on the command line or into a form."""

import os
from pathlib import Path

from wsdtui.domain.errors import UserError


def comma_list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("，", ",").split(","))))


def assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name.strip() and value.strip()):
        raise UserError(f"'{text}' should have the form NAME=VALUE.")
    return name.strip(), value.strip()


def typed_path(text: str) -> Path:
    """A path from a form, where no shell has removed quotes or expanded `~`."""
    if not (bare := text.strip().strip("'\"")) or bare == "-":
        raise UserError("Give the path of a file.")
    return Path(os.path.expanduser(bare))  # noqa: PTH111 - Path's own raises for an unknown user
