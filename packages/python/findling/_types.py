"""What the program takes and gives as JSON. The names are those of the JS API."""

from typing import TypedDict


class HtmlPage(TypedDict):
    """A page that is in no file. Its `url` is a path from the site's root, or an http(s) address."""

    url: str
    html: str


class Skipped(TypedDict):
    name: str
    reason: str


class Report(TypedDict):
    out: str
    pages: int
    bytes: int
    files: int
    skipped: list[Skipped]
    warnings: list[str]


class Place(TypedDict):
    url: str
    excerpt: str
    """Escaped HTML whose only tag is `<mark>`. All other strings are plain text."""
    section: str | None


class _OptionalInHit(TypedDict, total=False):
    more: list[Place]
    explain: dict[str, float]


class Hit(Place, _OptionalInHit):
    title: str
    score: float
    meta: dict[str, str]


class _OptionalInResults(TypedDict, total=False):
    estimated: bool


class Results(_OptionalInResults):
    total: int
    hits: list[Hit]
    correction: str | None
    missing: list[str]
    facets: dict[str, dict[str, int]]
