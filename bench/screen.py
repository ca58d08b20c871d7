"""An X server for a benchmark alone."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def virtual_screen(width: int, height: int, folder: Path) -> Iterator[str]:
    """Gives its DISPLAY. Its pixels are at the end of the file Xvfb_screen0 in the folder."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nocursor", "-noreset"]
    with subprocess.Popen([*command, "-fbdir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
