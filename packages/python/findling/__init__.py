"""Builds and searches Findling's bundles. Each call hands its input to the `findling` program."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, cast

from ._program import FindlingError, Path, run
from ._types import Hit, HtmlPage, Report, Results

__all__ = ["FindlingError", "Hit", "HtmlPage", "Report", "Results", "build", "search"]

Values = str | float | Sequence[str | float]


def build(
    *sources: Path,
    pages: Iterable[HtmlPage] = (),
    records: Iterable[Mapping[str, object]] = (),
    out: Path | None = None,
    config: Path | None = None,
    flags: Sequence[str] = (),
    cwd: Path | None = None,
) -> Report:
    """Indexes all that it is given into one bundle. If it fails, the bundle that was there is as it was.

    `sources` and `flags` are as on the command line. A record has a `url`, and a `title` or a `text`. Every other
    key is a field, and is published.
    """
    named = [os.fspath(source) for source in sources]
    with tempfile.TemporaryDirectory(prefix="findling-") as folder:
        for name, items in (("pages.html.jsonl", pages), ("records.jsonl", records)):
            path = os.path.join(folder, name)
            with open(path, "w", encoding="utf-8") as file:
                # `str` writes dates and decimals as Findling reads them.
                file.writelines(json.dumps(dict(item), default=str) + "\n" for item in items)
            if os.path.getsize(path):
                named.append(path)
        if not named:
            raise FindlingError("nothing to index: give sources, pages or records")
        return cast(Report, run(["build", "--json", *_flags(out=out, config=config), *flags, "--", *named], cwd))


def search(
    bundle: Path,
    query: str,
    *,
    limit: int | None = None,
    offset: int | None = None,
    filters: Mapping[str, Values | Mapping[str, Values]] | None = None,
    sort: Mapping[str, Literal["asc", "desc"]] | None = None,
    category: str | None = None,
    language: str | None = None,
    prefer: str | None = None,
    sections: int | None = None,
    explain: bool = False,
) -> Results:
    """Gives what `index.search` gives in a browser. `bundle` is the bundle's folder, or the site that has it."""
    flags = _flags(limit=limit, offset=offset, category=category, language=language, prefer=prefer, sections=sections)
    flags += [f"--filter={condition}" for condition in _conditions(filters or {})]
    flags += [f"--sort={field}:{order}" for field, order in (sort or {}).items()]
    flags += ["--explain"] if explain else []
    return cast(Results, run(["search", "--json", *flags, "--", os.fspath(bundle), query]))


def _flags(**values: object) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value is not None]


def _conditions(filters: Mapping[str, Values | Mapping[str, Values]]) -> Iterator[str]:
    for name, condition in filters.items():
        for operator, values in (condition if isinstance(condition, Mapping) else {"any": condition}).items():
            for value in values if isinstance(values, list | tuple) else [values]:
                if isinstance(value, Mapping):
                    raise FindlingError(
                        f'the filter "{name}" is nested too deeply: give a field its values or operators'
                    )
                yield f"{name}[{operator}]:{json.dumps(value) if isinstance(value, bool) else value}"
