"""Real product texts for the shop: the descriptions of the games in Debian."""

import re
from dataclasses import dataclass
from email import message_from_string
from email.message import Message
from pathlib import Path

from packages import private_apt, run

COUNT = 300
# Only the texts of this release stay the same.
RELEASE = "bookworm"


@dataclass(frozen=True)
class Product:
    code: str
    title: str
    paragraphs: list[str]
    category: str
    cents: int
    attributes: dict[str, str]


def product_of(package: Message) -> Product:
    summary, _, text = package["Description-en"].partition("\n")
    attributes = {"Edition": package["Version"], "Publisher": package["Maintainer"].partition(" <")[0],
                  "Size": f"{package['Installed-Size']} kB", "Website": package["Homepage"]}
    return Product(package["Package"], f"{package['Package']}: {summary}", re.split(r"(?m)^ \.$", text),
                   re.search(r"game::(\w+)", package["Tag"])[1].title(), int(package["Size"]) % 60 * 100 + 99,
                   {name: value for name, value in attributes.items() if value})


def debian_games(work: Path) -> list[Product]:
    listing = run("apt-cache", *private_apt(work, "deb"), "show", f"?narrow(?section(^games$), ?codename(^{RELEASE}$))", cwd=work)
    packages = {package["Package"]: package for package in map(message_from_string, listing.split("\n\n"))
                if "game::" in package.get("Tag", "") and package["Description-en"]}
    return [product_of(packages[name]) for name in sorted(packages)[:COUNT]]
