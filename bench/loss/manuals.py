"""FastAPI's manual in three versions, made with Material for MkDocs, and the Debian Reference as Debian ships it."""

import json
import shutil
import sys
from pathlib import Path

from packages import debian_files, pypi_source, run

# As text, the newest would sort first.
RELEASES = {"0.88": "0.88.0", "0.95": "0.95.2", "0.103": "0.103.2"}


def versions(work: Path, site: Path) -> None:
    """Lay the versions out as mike does: a folder each, a list for the selector, and a redirect to the newest."""
    for version, release in RELEASES.items():
        docs = pypi_source("fastapi", release, work) / "docs/en"
        settings = {"INHERIT": "mkdocs.yml", "site_url": f"https://docs.example/{version}/",
                    "extra": {"version": {"provider": "mike"}, "alternate": []}}
        (docs / "versioned.yml").write_text(json.dumps(settings))
        run(sys.executable, "-m", "mkdocs", "build", "--config-file", "versioned.yml", "--site-dir", site / version, cwd=docs)
    newest_first = [{"version": version, "title": version, "aliases": []} for version in reversed(RELEASES)]
    (site / "versions.json").write_text(json.dumps(newest_first))
    home = f"{newest_first[0]['version']}/"
    (site / "index.html").write_text(
        f'<!doctype html><meta charset="utf-8"><title>Redirecting</title><meta http-equiv="refresh" content="0; url={home}">'
        f'<body>Redirecting to <a href="{home}">{home}</a></body>')


def debian_reference(work: Path, site: Path) -> None:
    root = debian_files(["debian-reference-common", "debian-reference-en"], "2.100", work)
    # These two repeat the whole book as one file.
    shutil.copytree(root / "usr/share/debian-reference", site, ignore=shutil.ignore_patterns("*.pdf", "*.txt.gz"))
