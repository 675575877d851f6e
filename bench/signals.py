#!/usr/bin/env python3
"""What each ranking signal adds: `signals.py SITE...` prints mean nDCG@10 with each one turned off.

It uses each site's plain queries, through `findling eval`. $FINDLING names the binary.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from sites import BENCH_DIR

OFF = ["title", "heading", "anchor_text", "emphasis", "pagerank", "coverage", "exact_title", "exact_heading",
       "proximity", "exact_form"]
SETTINGS = {
    **{f"{name} = 0": f"[weights]\n{name} = 0" for name in OFF},
    **{f'ranking = "{name}"': f'ranking = "{name}"' for name in ["bm25", "classic"]},
}


def ndcg(site: str, settings: str, scratch: Path) -> float:
    folder = BENCH_DIR / "sites" / site
    queries = [json.loads(line) for line in (folder / "queries.jsonl").read_text().splitlines()]
    (scratch / "settings.toml").write_text(settings)
    command = [os.environ.get("FINDLING", "findling"), "eval", folder / "site", scratch / "judged.jsonl",
               "--config", scratch / "settings.toml"]
    plain = [query for query in queries if query["kind"] == queries[0]["kind"]]
    (scratch / "judged.jsonl").write_text("".join(json.dumps(query) + "\n" for query in plain))
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return float(re.findall(r"^nDCG@10 (\S+)", printed, re.MULTILINE)[0])


def thousandths(change: float) -> str:
    return f"{round(change * 1000):+}".replace("+0", "0").replace("-", "\N{MINUS SIGN}")


if __name__ == "__main__":
    sites = sys.argv[1:] or sys.exit(__doc__)
    print("| Setting | Mean |", " | ".join(sites), "|\n" + "|---" * (len(sites) + 2) + "|")
    with tempfile.TemporaryDirectory() as folder:
        defaults = [ndcg(site, "", Path(folder)) for site in sites]
        for name, settings in SETTINGS.items():
            changes = [ndcg(site, settings, Path(folder)) - default for site, default in zip(sites, defaults, strict=True)]
            print(f"| {name} |", " | ".join(thousandths(change) for change in [mean(changes), *changes]), "|", flush=True)
