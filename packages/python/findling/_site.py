"""What the plugins share."""

import os
from collections.abc import Callable

from . import build
from ._program import Path

NOINDEX = '<meta name="findling" content="noindex">'


def index_folder(folder: Path, project: Path, info: Callable[[str], None], warn: Callable[[str], None]) -> None:
    """A `findling.toml` in the folder `project` counts."""
    report = build(folder, out=os.path.join(folder, "findling"), cwd=project)
    for warning in report["warnings"]:
        warn(f"Findling: {warning}")
    info(f"Findling indexed {report['pages']} pages")
