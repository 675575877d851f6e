#!/usr/bin/env python3
"""Measure a rebuild with `--cache` after 1% of a site's pages are added, changed or removed: `incremental.py [SITE]`.

The site is jdk by default (run `sites.py jdk` first), and a copy of it is edited five times over. Each time it is
built twice: in full into an empty folder, and with the cache into the last bundle's folder. The two must answer
the site's queries alike.

Needs $FINDLING. Exits with 1 if the median rebuild takes more than a third of a full build's time.
"""

import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

FINDLING = os.path.abspath(shutil.which(os.environ.get("FINDLING", "findling")) or sys.exit("set $FINDLING"))
SITES = Path(os.environ.get("BENCH_DIR", Path.home() / ".cache/findling-bench")) / "sites"
ROUNDS, QUERIES, TARGET = 5, 40, 1 / 3


def edit(site: Path, rng: random.Random, mark: str) -> None:
    """Removes a third of the drawn pages, changes a third, and adds a changed copy of the rest."""
    pages = sorted(site.rglob("*.html"))
    for number, page in enumerate(rng.sample(pages, max(3, len(pages) // 100))):
        link = os.path.relpath(rng.choice(pages), page.parent)
        html = page.read_bytes().replace(b"<title>", f"<title>{mark} ".encode(), 1)
        news = f'<p>News of {mark}, number {number}: see <a href="{link}">the {mark} notes</a>.</p>'
        html = re.sub(rb"(?=</main>|</body>)", news.encode(), html, count=1)
        if number % 3 == 0:
            page.unlink()
        else:
            (page if number % 3 == 1 else page.with_stem(f"{page.stem}-{mark}")).write_bytes(html)


def build(*arguments: str | Path) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([FINDLING, "build", "--quiet", *arguments], check=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def files(bundle: Path) -> dict[tuple[Path, int], int]:
    """Each file's size, by its path and the time when it was written."""
    return {(file, file.stat().st_mtime_ns): file.stat().st_size for file in bundle.rglob("*") if file.is_file()}


def answer(bundle: Path, query: str) -> bytes:
    return subprocess.check_output([FINDLING, "search", "--json", "--explain", "--", bundle, query])


def measure(name: str, work: Path) -> bool:
    site, bundle, cache, rng = work / "site", work / "bundle", work / "cache", random.Random(1)
    shutil.copytree(SITES / name / "site", site, ignore=shutil.ignore_patterns("findling", "pagefind"))
    queries = [json.loads(line)["text"] for line in (SITES / name / "queries.jsonl").read_text().splitlines()]
    seconds, cpu = build(site, "--out", bundle, "--cache", cache)
    print(f"first build: {seconds:.2f} s ({cpu:.1f} s of CPU), with a cache of {sum(files(cache).values()) / 1e6:.0f} MB")

    ratios, shares = [], []
    for number in range(ROUNDS):
        mark, clean, before = f"edition{number}", work / f"clean{number}", files(bundle)
        edit(site, rng, mark)
        full, full_cpu = build(site, "--out", clean)
        again, again_cpu = build(site, "--out", bundle, "--cache", cache)
        after = files(bundle)
        ratios.append(again / full)
        shares.append(sum(size for file, size in after.items() if file not in before) / sum(after.values()))
        print(f"full: {full:.2f} s ({full_cpu:.1f} s of CPU), rebuild: {again:.2f} s ({again_cpu:.1f} s of CPU), "
              f"to upload: {shares[-1]:.0%} of {sum(after.values()) / 1e6:.1f} MB in {len(after)} files", flush=True)
        for query in [mark, *rng.sample(queries, min(QUERIES, len(queries)))]:
            if answer(bundle, query) != answer(clean, query):
                sys.exit(f"the two builds differ on {query!r}")

    print(f"{name}: a rebuild takes {median(ratios):.2f} of a full build's time (target {TARGET:.2f}), "
          f"and {median(shares):.0%} of the bundle must be uploaded again")
    return median(ratios) <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if measure(sys.argv[1] if len(sys.argv) > 1 else "jdk", Path(folder)) else 1)
