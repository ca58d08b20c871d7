"""For benchmarks of the real window."""

import subprocess
import time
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


def await_rest(process: subprocess.Popen[bytes]) -> None:
    def ticks() -> int:
        return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:17]))

    while True:
        before = ticks()
        time.sleep(0.25)
        if ticks() - before <= 1:
            return
