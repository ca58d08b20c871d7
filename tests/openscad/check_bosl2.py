#!/usr/bin/python3
"""Run the tests of the library BOSL2 with kerf's evaluator.

usage: check_bosl2.py KERF BOSL2/tests

A test passes if it ends as it says it should, and gives no warning unless it allows one.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import tomllib


def check(kerf: str, folder: Path, test: dict[str, Any]) -> bool:
    # The script names its includes relative to the tests.
    with tempfile.NamedTemporaryFile("w", suffix=".scad", dir=folder) as script, tempfile.TemporaryDirectory() as out:
        script.write(test["script"])
        script.flush()
        command = [kerf, "export", script.name, "-o", f"{out}/said.echo"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    expected = 0 if test.get("expect_success", True) else 1
    warns = expected == 0 and test.get("assert_no_warnings", True) and "warning" in done.stderr
    passed = done.returncode == expected and not warns
    if not passed:
        print(f"FAIL {test['name']}: exit {done.returncode}: {done.stderr.strip()[:300]}")
    return passed


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2])
    tests = [
        test for file in sorted(folder.glob("*.scadtest")) for test in tomllib.loads(file.read_text()).get("test", [])
    ]
    passed = [check(sys.argv[1], folder, test) for test in tests]
    print(f"{sum(passed)} of {len(passed)} tests pass")
    sys.exit(not (passed and all(passed)))


if __name__ == "__main__":
    main()
