#!/usr/bin/env python3
"""Measure the crawler on loopback: `crawl.py [speed] [hosts] [frontier] [workers]`, by default all.

  speed     the jdk site from nginx, against Wget2 (run `sites.py jdk` first)
  hosts     100 hosts that each answer after 100 ms, with the default settings
  frontier  a million URLs waiting
  workers   100 slow hosts and 8 connections a worker: three workers on Redis against one

Needs $FINDLING, nginx, wget2, redis-server and GNU time. Exits with 1 if a target is missed.
"""

import asyncio
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

FINDLING = os.path.abspath(shutil.which(os.environ.get("FINDLING", "findling")) or sys.exit("set $FINDLING"))
JDK = Path(os.environ.get("BENCH_DIR", Path.home() / ".cache/findling-bench")) / "sites/jdk/site"
POLITE_RATE = 4


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"


def measure(work: Path, command: list[str], fine: tuple[int, ...] = (0,)) -> Cost:
    report = work / "time"
    status = subprocess.run(["/usr/bin/time", "-qo", report, "-f", "%e %U %S %M", *command], cwd=work, check=False).returncode
    if status not in fine:
        sys.exit(f"{command[0]} exited with {status}")
    wall, user, system, kibibytes = map(float, report.read_text().split())
    return Cost(wall, user + system, kibibytes * 1024 / 1e6)


def crawl(work: Path, *arguments: str) -> Cost:
    return measure(work, [FINDLING, "crawl", "--quiet", "--store", "store", *arguments])


def count(work: Path, rows: str) -> int:
    with closing(sqlite3.connect(work / "store/crawl.sqlite")) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def serve(hosts: int, latency: float, links: Callable[[str], list[str]]) -> tuple[list[str], list[float]]:
    """Start hosts whose pages have `links`. Returns their URLs and the growing list of request times."""
    times: list[float] = []

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                times.append(time.monotonic())
                await asyncio.sleep(latency)
                status, hrefs = (404, []) if "." in path else (200, links(path))
                body = f"<title>{path}</title>" + "".join(f'<a href="{href}">more</a>' for href in hrefs)
                head = f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write((head + body).encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    loop = asyncio.new_event_loop()
    servers = [loop.run_until_complete(asyncio.start_server(talk, "127.0.0.1", 0)) for _ in range(hosts)]
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers], times


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def speed(work: Path) -> bool:
    port = free_port()
    temporary = " ".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (work / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; sendfile on; {temporary}"
        f' default_type application/octet-stream; server {{ listen 127.0.0.1:{port}; root "{JDK}"; }} }}'
    )
    nginx = subprocess.Popen(["nginx", "-p", work, "-c", "nginx.conf", "-e", "nginx.log"])
    url, theirs, ours = f"http://127.0.0.1:{port}/", [], []
    try:
        time.sleep(0.5)
        for run in (work / str(number) for number in range(3)):
            run.mkdir()
            # Wget2 exits with 8 when a link is broken.
            theirs.append(measure(run, ["wget2", "-q", "-r", "-l", "0", "--max-threads=8", url], fine=(0, 8)))
            os.sync()
            ours.append(crawl(run, url, "--delay", "0", "--per-host", "8"))
    finally:
        nginx.terminate()
        nginx.wait()
    wget, findling = (sorted(costs, key=lambda cost: cost.seconds)[1] for costs in (theirs, ours))
    pages, saved = count(run, "pages"), len(list(run.rglob("*.html")))
    ratio, peak = findling.seconds / wget.seconds, max(cost.megabytes for cost in ours)
    print(f"speed: Wget2 {saved} pages, {wget}; Findling {pages} pages, {findling} (medians of three)")
    print(f"speed: {ratio:.2f} times Wget2's time (target 1.5), at most {peak:.0f} MB (target 150)")
    return ratio <= 1.5 and peak < 150 and pages >= saved > 0


def hosts(work: Path) -> bool:
    urls, times = serve(100, 0.1, lambda path: [f"/p{number}" for number in range(60)])
    cost = crawl(work, *urls)
    share = count(work, "pages") / cost.seconds / (len(urls) * POLITE_RATE)
    print(f"hosts: {len(times)} requests, {cost}: pages came at {share:.0%} of the polite rate (target 80%)")
    return share >= 0.8


def frontier(work: Path) -> bool:
    def links(path: str) -> list[str]:
        return [f"{path}section-{number}-of-the-collection/" for number in range(200 if path == "/" else 5000)]

    (url,), _ = serve(1, 0, links)
    cost = crawl(work, url, "--delay", "0", "--order", "breadth-first", "--max-pages", "201")
    waiting = count(work, "frontier WHERE state < 2")
    again = crawl(work, "--max-pages", "202", "--order", "priority")
    print(f"frontier: {waiting} URLs waiting, {cost}; resumed: {again} (target 300 MB)")
    return waiting >= 1_000_000 and max(cost.megabytes, again.megabytes) < 300


def workers(work: Path) -> bool:
    urls, _ = serve(100, 0.2, lambda path: [f"/p{number}" for number in range(15)])
    port = free_port()
    server = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    redis = subprocess.Popen(server, cwd=work, stdout=subprocess.DEVNULL)

    def run(size: int) -> tuple[float, int]:
        folders = [Path(tempfile.mkdtemp(dir=work)) for _ in range(size)]
        options = ["--delay", "0", "--connections", "8", "--redis", f"redis://127.0.0.1:{port}/{size}"]
        with ThreadPoolExecutor(size) as pool:
            costs = list(pool.map(lambda folder: crawl(folder, *urls, *options), folders))
        return max(cost.seconds for cost in costs), sum(count(folder, "pages") for folder in folders)

    try:
        time.sleep(0.5)
        (one, pages), (three, shared_pages) = run(1), run(3)
    finally:
        redis.terminate()
        redis.wait()
    print(f"workers: one {pages} pages in {one:.1f} s, three {shared_pages} pages in {three:.1f} s")
    print(f"workers: {one / three:.2f} times as fast (target 2.5)")
    return one / three >= 2.5 and pages == shared_pages


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (speed, hosts, frontier, workers)}
    missed = []
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as work:
            if not benchmarks[name](Path(work)):
                missed.append(name)
    if missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
