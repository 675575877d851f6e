"""The Sphinx extension. Its templates put the search box where the theme has its own, and it indexes the site."""

import os
from importlib import metadata
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from .. import FindlingError
from .._site import NOINDEX, index_folder

log = logging.getLogger(__name__)


def is_site(app: Sphinx) -> bool:
    return app.builder.name in ("html", "dirhtml")


def add_templates(app: Sphinx, config: Config) -> None:
    """After the project's own templates, and so before the theme's."""
    config.templates_path = [*config.templates_path, os.path.join(os.path.dirname(__file__), "templates")]


def prepare_page(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object) -> None:
    context["has_findling"] = is_site(app)
    # PyData's theme would open its own dialog on the same keys.
    context["theme_disable_search"] = True
    # As in Sphinx's own search. A page with no source is an index or a listing of code.
    if doctree is None or {"nosearch", "no-search"} & set(context.get("meta") or {}):
        context["metatags"] = context.get("metatags", "") + NOINDEX


def index_site(app: Sphinx, failure: Exception | None) -> None:
    try:
        if failure is None and is_site(app):
            index_folder(app.outdir, app.confdir, log.info, log.warning)
    except FindlingError as error:
        raise ExtensionError(f"Findling: {error}") from None


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", add_templates, priority=100)
    # Before PyData's theme, which drops the templates that give no text.
    app.connect("html-page-context", prepare_page, priority=100)
    app.connect("build-finished", index_site, priority=900)
    return {"version": metadata.version("findling"), "parallel_read_safe": True, "parallel_write_safe": True}
