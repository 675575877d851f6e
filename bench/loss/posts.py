"""Real articles for the blogs: Hugo's news, and the translations of FastAPI's guides."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import yaml
from packages import debian_source, pypi_source


@dataclass(frozen=True)
class Post:
    slug: str
    title: str
    day: str
    category: str
    markdown: str


def hugo_news(work: Path) -> Iterator[Post]:
    news = debian_source("hugo", "0.111.3-1", work) / "docs/content/en/news"
    for file in sorted(news.rglob("[!_]*.md")):
        _, head, body = re.split(r"(?m)^---\s*$", file.read_text(), maxsplit=2)
        about = yaml.safe_load(head)
        without_shortcodes = re.sub(r"\{\{[<%].*?[>%]\}\}", "", body)
        yield Post(file.parent.name if file.stem == "index" else file.stem, str(about["title"]), str(about["date"])[:10],
                   about.get("categories", ["blog"])[0], without_shortcodes)


def plain_markdown(text: str, source: Path) -> str:
    """Resolve what only MkDocs reads: included code, and the indented blocks of tabs and notes."""
    def included(match: re.Match) -> str:
        file = source / match[2]
        return textwrap.indent(file.read_text(), match[1]) if file.is_file() else ""

    text = re.sub(r"(?m)^( *)\{!>? ?(?:\.\./)+([^!\[]+).*!\}", included, text)
    return re.sub(r"(?m)^(?:!!!|===) .*\n((?: {4}.*\n|\n)*)", lambda block: "\n" + textwrap.dedent(block[1]), text)


def fastapi_guides(language: str, work: Path) -> Iterator[Post]:
    source = pypi_source("fastapi", "0.110.0", work)
    docs = source / "docs" / language / "docs"
    for number, file in enumerate(sorted(docs.rglob("*.md"))):
        text = file.read_text()
        # The others are templates, or have no title.
        if (heading := re.match(r"\s*# (.*)\n", text)) and "{% " not in text:
            path = file.relative_to(docs).with_suffix("")
            day = date(2021, 1, 4) + timedelta(days=13 * number)
            yield Post("-".join(path.parts), heading[1], str(day), path.parent.name or "notes",
                       plain_markdown(text[heading.end():], source))
