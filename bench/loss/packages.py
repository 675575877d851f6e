"""Fetch and unpack packages, through the clients of their registries."""

import re
import subprocess
import sys
from pathlib import Path

APT_SOURCES = Path("/etc/apt")


def run(*command: str | Path, cwd: Path) -> str:
    """Return what a command prints. Its chatter is shown only if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def untar(archive: Path, out: Path) -> Path:
    out.mkdir()
    run("tar", "--extract", "--strip-components=1", "--file", archive, cwd=out)
    return out


def pypi_source(name: str, version: str, work: Path) -> Path:
    run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name, f"{name}=={version}", cwd=work)
    return untar(work / f"{name}-{version}.tar.gz", work / f"{name}-{version}")


def private_apt(work: Path, kind: str) -> list[str]:
    """Options that give apt its own lists of Debian's `deb` or `deb-src` packages, so that the machine's stay as they are."""
    for folder in ("parts", "lists/partial"):
        (work / "apt" / folder).mkdir(parents=True)
    for file in [*APT_SOURCES.glob("sources.list"), *APT_SOURCES.glob("sources.list.d/debian.*")]:
        (work / "apt/parts" / file.name).write_text(re.sub(r"(?m)^(Types: )?deb(?=\s)", rf"\1{kind}", file.read_text()))
    options = [f"-o{option}" for option in (
        "Dir::Etc::SourceList=/dev/null", f"Dir::Etc::SourceParts={work}/apt/parts", f"Dir::State::Lists={work}/apt/lists",
        f"Dir::Cache={work}/apt", "Acquire::Languages=en", "APT::Sandbox::User=root")]
    run("apt-get", *options, "update", cwd=work)
    return options


def debian_source(name: str, version: str, work: Path) -> Path:
    run("apt-get", *private_apt(work, "deb-src"), "source", "--download-only", f"{name}={version}", cwd=work)
    return untar(next(work.glob(f"{name}_*.orig.tar.*z")), work / name)


def debian_files(names: list[str], version: str, work: Path) -> Path:
    run("apt-get", *private_apt(work, "deb"), "download", *(f"{name}={version}" for name in names), cwd=work)
    for package in work.glob("*.deb"):
        run("dpkg-deb", "--extract", package, "root", cwd=work)
    return work / "root"
