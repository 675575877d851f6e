"""Runs the `findling` program, which the wheel has installed among the environment's scripts."""

import json
import os
import subprocess
from functools import cache
from importlib import metadata
from typing import Any

Path = str | os.PathLike[str]


class FindlingError(Exception):
    """The program has failed. The text is its message."""


@cache
def program_path() -> str:
    """From the record of the installation, as the scripts' folder need not be on the PATH."""
    for file in metadata.files("findling") or []:
        if file.name in ("findling", "findling.exe"):
            return os.path.normpath(file.locate())
    raise FindlingError("the findling program is not installed: install the wheel again")


def run(arguments: list[str], cwd: Path | None = None) -> Any:
    """Gives what the program prints as JSON."""
    done = subprocess.run([program_path(), *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise FindlingError(done.stderr.strip().removeprefix("error: ") or f"findling ended with {done.returncode}")
    return json.loads(done.stdout)
