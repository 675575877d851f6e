#!/usr/bin/env python3
"""Prepare the sites of the loss benchmark: `prepare.py NAME...` writes $BENCH_DIR/loss/NAME/site/.

Run it with the packages of requirements.txt.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import blogs
import manuals
import shop

BENCH_DIR = Path(os.environ.get("BENCH_DIR", Path.home() / ".cache/findling-bench"))

# Each is given an empty folder to work in, and the path that the site must get.
SITES: dict[str, Callable[[Path, Path], None]] = {
    "blog-en": blogs.english,
    "blog-zh": blogs.chinese,
    "blog-ru": blogs.russian,
    "versions": manuals.versions,
    "shop": shop.games,
    "debian-reference": manuals.debian_reference,
}


def prepare(name: str) -> None:
    out = BENCH_DIR / "loss" / name
    with tempfile.TemporaryDirectory() as folder:
        work, site = Path(folder, "work"), Path(folder, "site")
        work.mkdir()
        SITES[name](work, site)
        # The texts that were saved from the last site go with it.
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        shutil.move(site, out / "site")
    print(f"{name}: {len(list(out.rglob('*.html')))} pages")


if __name__ == "__main__":
    if not sys.argv[1:] or not SITES.keys() >= set(sys.argv[1:]):
        sys.exit(f"name some of these sites: {', '.join(SITES)}")
    for argument in sys.argv[1:]:
        prepare(argument)
