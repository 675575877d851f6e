#!/usr/bin/env python3
"""Similar pages and topics against scikit-learn: `similarity.py SITE...`. $FINDLING names the binary.

A judged collection measures similar pages, and LibreOffice's help measures topics. It exits 1 unless Findling is ahead
of the plain baseline on each.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

import lxml.html
import numpy as np
from sites import BENCH_DIR
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

HITS = 5
SEEDS = range(5)


def findling(*arguments: str | Path) -> str:
    return subprocess.run([os.environ.get("FINDLING", "findling"), *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def rows(site: str, file: str) -> list[dict]:
    return [json.loads(line) for line in (BENCH_DIR / "sites" / site / file).read_text().split("\n") if line]


def tf_idf(pages: list[dict], **options):
    """Chinese has no spaces, so its words are pairs of characters."""
    def spaced(text: str) -> str:
        return re.sub("[一-鿿]{2,}", lambda run: " ".join(["", *map("".join, zip(run[0], run[0][1:], strict=False)), ""]), text)

    return TfidfVectorizer(**options).fit_transform([spaced(page["text"]) for page in pages])


def publish(site: str, pages: list[dict], out: Path, keeps_links: bool) -> dict[str, str]:
    """Copy the pages into one folder under names that tell nothing, and return each page's new name."""
    numbers = random.Random(site).sample(range(len(pages)), len(pages))
    names = {page["url"]: f"p{number}.html" for page, number in zip(pages, numbers, strict=True)}
    out.mkdir()
    for url, name in names.items():
        source = (BENCH_DIR / "sites" / site / "site" / url).read_bytes()
        tree = lxml.html.fromstring(source, parser=lxml.html.HTMLParser(encoding="utf-8"))
        # LibreOffice's footer prints the page's path. Its links count from the site's root, as those of a flat site do.
        for node in tree.cssselect("base, #DEBUG"):
            node.drop_tree()
        for link in tree.cssselect("a[href]"):
            link.set("href", keeps_links and names.get(re.split("[?#]", link.get("href"))[0]) or "gone.html")
        (out / name).write_bytes(lxml.html.tostring(tree, encoding="utf-8", doctype="<!doctype html>"))
    return names


def similar_pages(site: str, scratch: Path) -> dict[str, float]:
    """The share of a page's five hits that are relevant to one of its queries. A missing hit counts as wrong."""
    pages, fellows = rows(site, "text.jsonl"), defaultdict(set)
    for query in rows(site, "queries.jsonl"):
        for url in query["relevant"] if len(query["relevant"]) > 1 else []:
            fellows[url] |= query["relevant"].keys() - {url}

    # These are not indexed.
    empty = {page["url"] for page in pages if not page["text"]}

    def precision(hits_of) -> float:
        return mean(len(others & set(hits_of(url))) / HITS for url, others in fellows.items())

    def of_findling(keeps_links: bool) -> float:
        folder = scratch / f"{site}-{keeps_links}"
        names = publish(site, pages, folder, keeps_links)
        urls = {f"/{name}": url for url, name in names.items()}
        findling("build", folder, "--similar", "--quiet")

        def hits_of(url: str) -> list[str]:
            if url in empty:
                return []
            return [urls[hit["url"]] for hit in json.loads(findling("similar", folder, names[url], "--json", f"--limit={HITS}"))]

        return precision(hits_of)

    def of_cosine(**options) -> float:
        vectors, places = tf_idf(pages, **options), {page["url"]: place for place, page in enumerate(pages)}
        cosines = (vectors @ vectors.T).toarray()
        np.fill_diagonal(cosines, -1)
        return precision(lambda url: [pages[place]["url"] for place in np.argsort(-cosines[places[url]])[:HITS]])

    return {"Findling": of_findling(True), "without links": of_findling(False), "plain": of_cosine(),
            "log tf, stop words": of_cosine(sublinear_tf=True, stop_words="english")}


def topics(site: str, scratch: Path, is_count_given: bool) -> dict[str, float]:
    """NMI with the modules. A page that is in no topic, or not indexed, counts as in one further topic."""
    pages = [page for page in rows(site, "text.jsonl") if "/text/" in page["url"]]
    modules = [page["url"].split("/")[2] for page in pages]

    def of_findling(keeps_links: bool) -> tuple[float, int]:
        folder = scratch / f"{site}-{keeps_links}-{is_count_given}"
        names = publish(site, pages, folder, keeps_links)
        findling("build", folder, f"--topics={len(set(modules)) if is_count_given else 'true'}", "--quiet")
        found, topic_of = json.loads(findling("search", folder, "", "--json"))["facets"]["topic"], {}
        for topic in found:
            listed = findling("search", folder, "", "--json", f"--filter=topic:{topic}", f"--limit={len(pages)}")
            topic_of |= {hit["url"].strip("/").split("#")[0]: topic for hit in json.loads(listed)["hits"]}
        return normalized_mutual_info_score(modules, [topic_of.get(names[page["url"]], "") for page in pages]), len(found)

    def of_k_means(vectors) -> float:
        runs = (KMeans(count, n_init=5, random_state=seed).fit_predict(vectors) for seed in SEEDS)
        return mean(normalized_mutual_info_score(modules, clusters) for clusters in runs)

    score, count = of_findling(True)
    reduced = TruncatedSVD(100, random_state=0).fit_transform(tf_idf(pages, sublinear_tf=True, min_df=5, max_df=0.5))
    return {"topics": count, "Findling": score, "without links": of_findling(False)[0], "plain": of_k_means(tf_idf(pages)),
            "log tf, LSA": of_k_means(normalize(reduced))}


if __name__ == "__main__":
    is_behind = False
    with tempfile.TemporaryDirectory() as temporary:
        for site in sys.argv[1:] or sys.exit(__doc__):
            if site.startswith("office-"):
                results = [("NMI", topics(site, Path(temporary), is_count_given)) for is_count_given in [True, False]]
            else:
                results = [(f"precision at {HITS}", similar_pages(site, Path(temporary)))]
            for measure, figures in results:
                print(f"{site}, {measure}:", " | ".join(f"{name} {value:.3g}" for name, value in figures.items()), flush=True)
                is_behind |= figures["Findling"] <= figures["plain"]
    sys.exit(is_behind)
