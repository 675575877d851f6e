"""Writes dist/notices/ from what cargo-about finds: each licence's terms once, under all that they cover."""

import json
import re
import subprocess
from pathlib import Path

SYSTEMS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
COPYRIGHT = re.compile(r"^[ \t*]*(copyright\s+(?:\(c\)|©|\d).*)$", re.IGNORECASE | re.MULTILINE)
PLACEHOLDER = re.compile(r"[<\[{](year|yyyy)", re.IGNORECASE)
# These have the same terms whoever uses them. BSD's name the holder.
ONE_TEXT = {"MIT", "Apache-2.0", "ISC", "MPL-2.0", "Unicode-3.0", "Zlib"}
OWN_TERMS = {"MIT": Path("LICENSE-MIT"), "Apache-2.0": Path("LICENSE-APACHE")}

# What no manifest names, by licence.
IN_BOTH = [
    ("MIT", "Findling: Copyright (c) 2027 The Findling contributors"),
    ("MIT", "The Rust standard library: Copyright (c) The Rust Project Developers"),
    ("Unicode-3.0", "Character tables in Rust's library: Copyright (c) 1991-2024 Unicode, Inc."),
    ("MIT", "Readings of Chinese characters: pinyin-data, by mozillazg"),
]
IN_BINARY = [
    ("MIT", "The dictionary and model of jieba: Copyright (c) 2013 Sun Junyi"),
    ("MIT", "The jieba-rs crates: Copyright (c) 2018 messense"),
    ("Apache-2.0", "The conversion tables of OpenCC, through hanconv: https://github.com/BYVoid/OpenCC"),
]
# Data that crates embed under terms of its own: what it is, its crate, and the file with those terms.
EMBEDDED = [
    ("The standard PDF fonts", "hayro-font", "assets/LICENSE_FOXIT"),
    ("Adobe's character maps", "hayro-cmap", "assets/LICENSE.txt"),
]
RUNTIME_INTRODUCTION = """\
This search is Findling. Its scripts and WebAssembly hold the following, under the licences below. The stemmers are
Snowball's. Pairs of Traditional and Simplified characters are taken from OpenCC (https://github.com/BYVoid/OpenCC),
under the Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0). What the index knows of English and Russian words is
derived from SCOWL (Copyright 2000-2011 Kevin Atkinson), WordNet 3.0 (Copyright 2006 Princeton University) and Alexander I.
Lebedev's Russian dictionary (Copyright 1997-2008); `findling licenses` prints their terms. A table of related terms,
if there is one, has hashes of words from those lists and from jieba's dictionary.
None of this applies to the site's own text.
"""
BINARY_INTRODUCTION = """\
Findling is under the MIT licence or the Apache License 2.0, at your option. The program holds the following, under the
licences below. The stemmers are Snowball's, and SQLite is in the public domain. The crates are unchanged, and the source
of each is published on crates.io under its name.
"""


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def found_licences(folder: str, targets: list[str]) -> list[dict]:
    """cargo-about's licences, each with the crates of others that are linked under it."""
    options = ["--frozen", f"--manifest-path={folder}/Cargo.toml", *(f"--target={target}" for target in targets)]
    tree = output("cargo", "tree", *options, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {line.split()[0] for line in tree.splitlines() if line}
    about = output("cargo-about", "generate", *options, "--config=scripts/notices/about.toml", "--format=json", "--fail")
    licences = json.loads(about)["licenses"]
    for licence in licences:
        crates = [user["crate"] for user in licence["used_by"]]
        licence["crates"] = [crate for crate in crates if crate["source"] and crate["name"] in linked]
    return [licence for licence in licences if licence["crates"]]


def holders(crate: dict) -> str:
    """The copyright lines of a crate's licence files and of those of the C libraries in it, or else its authors."""
    folder = Path(crate["manifest_path"]).parent
    files = sorted([*folder.glob("*"), *folder.glob("*/*")])
    files = [file for file in files if file.is_file() and re.match("licen[sc]e|copyright|notice", file.name.lower())]
    lines = [" ".join(line.split()) for file in files for line in COPYRIGHT.findall(file.read_text(errors="replace"))]
    authors = [re.sub(r"\s*<.*", "", author) for author in crate["authors"]]
    lines = list(dict.fromkeys(line for line in lines if not PLACEHOLDER.search(line)))
    return "\n    ".join(lines) or f"by {', '.join(authors) or 'its contributors'}"


def terms(text: str) -> str:
    """A licence without the lines that differ from crate to crate."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, COPYRIGHT.sub("", text).splitlines()))).strip("\n")


def notices(introduction: str, licences: list[dict], extras: list[tuple[str, str]]) -> str:
    # The terms of each section, and its crates by their holders.
    sections: dict[tuple[str, str], tuple[str, dict[str, set[str]]]] = {}

    def section(name: str, text: str) -> dict[str, set[str]]:
        text = terms(OWN_TERMS[name].read_text() if name in OWN_TERMS else text)
        return sections.setdefault((name, "" if name in ONE_TEXT else " ".join(text.split())), (text, {}))[1]

    for licence in licences:
        for crate in licence["crates"]:
            section(licence["id"], licence["text"]).setdefault(holders(crate), set()).add(crate["name"])
    parts = [introduction]
    for (name, _), (text, crates) in sorted(sections.items()):
        lines = [line for licence, line in extras if licence == name]
        lines += sorted(f"{', '.join(sorted(names))}: {holder}" for holder, names in crates.items())
        parts.append(f"==== {name} ====\n\n" + "\n".join(lines) + f"\n\n{text}\n")
    missing = {licence for licence, _ in extras} - {name for name, _ in sections}
    assert not missing, f"no crate gives the text of {missing}"
    return "\n".join(parts)


runtime = found_licences("engine-wasm", ["wasm32-unknown-unknown"])
# frostem's licence repeats Snowball's, with all its holders.
runtime = [licence for licence in runtime if not (licence["source_path"] or "").endswith("LICENSE-SNOWBALL")]
binary = found_licences("builder", SYSTEMS) + runtime
Path("dist/notices/runtime.txt").write_text(notices(RUNTIME_INTRODUCTION, runtime, IN_BOTH))
word_lists = Path("index/word-lists/NOTICES.txt").read_text()
folders = {crate["name"]: Path(crate["manifest_path"]).parent for licence in binary for crate in licence["crates"]}
embedded = [f"==== {what}, in {crate} ====\n\n{(folders[crate] / file).read_text()}" for what, crate, file in EMBEDDED]
sections = [notices(BINARY_INTRODUCTION, binary, IN_BOTH + IN_BINARY), *embedded, word_lists]
Path("dist/notices/binary.txt").write_text("\n".join(sections))
