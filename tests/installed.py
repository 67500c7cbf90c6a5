"""Runs the demo and the tutorial with an installed wsdtui, away from the checkout.

python -m tests.installed FOLDER_OF_THE_WSDTUI_COMMAND
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import ROOT, SAMPLE
from tests.terminal import Terminal


def run_page(page, programs, folder):
    """Run a manual page's `sh` blocks in `folder`, and return what they print."""
    shutil.copytree(SAMPLE, folder / "sample_data", dirs_exist_ok=True)
    shutil.copytree(ROOT / "docs", folder / "docs", dirs_exist_ok=True)
    script = "\n".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S))
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def main(programs):
    with TemporaryDirectory() as folder, chdir(folder):
        with Terminal([programs / "wsdtui", "demo", "demo.db"]) as terminal:
            terminal.wait_for(re.compile(r"proposed [1-9]\d* labels").search)
            terminal.send("1C")
            terminal.wait_for("1 gold")
            terminal.wait_for("1 of 130")  # which the background process supplies
        assert "Exported 30 rows (30 gold)" in run_page("tutorial.md", programs, Path(folder))
    print("The demo and the tutorial ran.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
