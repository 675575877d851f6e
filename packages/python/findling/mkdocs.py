"""The MkDocs plugin. It puts the search box in the theme's header, and indexes the site."""

import html
import logging
import os
import re
from collections.abc import Callable

from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from . import FindlingError
from ._site import NOINDEX, index_folder

log = logging.getLogger("mkdocs.plugins.findling")

BOX = '<findling-search mode="dialog" style="{}"></findling-search>'
MATERIAL_STYLE = (
    "flex: 0 1 min(11rem, 30vw); margin: 0 .4rem;"
    "--findling-font: var(--md-text-font-family); --findling-font-size: 15px"
)
# The script of MkDocs's own theme fails without these elements. With them, its key S opens the box.
SEARCH_MODAL = (
    '<div id="mkdocs_search_modal" hidden><i id="mkdocs-search-query"></i><i id="mkdocs-search-results"></i></div>'
    '<script>document.getElementById("mkdocs_search_modal").addEventListener("show.bs.modal", (event) => {'
    'event.preventDefault(); document.querySelector("findling-search").open?.(); });</script>'
)
# What the box stands after in each family of themes, and its markup there. The first that a page has counts.
PLACES = [
    (r'class="md-header__inner.*?(?=<div class="md-header__source"|</nav>)', BOX.format(MATERIAL_STYLE)),
    (
        r'<ul class="nav navbar-nav ms?l?-(md-)?auto">',
        f'<li class="nav-item align-self-md-center">{BOX.format("width: 12rem")}{SEARCH_MODAL}</li>',
    ),
    (r'<div class="wy-side-nav-search">.*?</a>', BOX.format("margin-top: .5rem")),
    (r"<body[^>]*>", BOX.format("max-width: 20rem; margin: .5rem .5rem .5rem auto")),
]


def with_search(page: str, root: str, head: str = "") -> str:
    """`root` is the site's URL, as the page can link to it. A template that has a box of its own keeps that."""
    script = f'<script type="module" src="{html.escape(root.rstrip("/"))}/findling/findling-ui.js"></script>'
    page = page.replace("</head>", f"{head}{script}</head>", 1)
    for pattern, box in PLACES if "<findling-search" not in page else []:
        if place := re.search(pattern, page, re.DOTALL):
            return page[: place.end()] + box + page[place.end() :]
    return page


def project_folder(config: MkDocsConfig) -> str:
    return os.path.dirname(os.path.abspath(config.config_file_path or "mkdocs.yml"))


class NoOptions(Config):  # type: ignore[no-untyped-call]
    """The settings are in findling.toml."""


class FindlingPlugin(BasePlugin[NoOptions]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        if "search" in config.plugins or "material/search" in config.plugins:
            log.warning('Findling replaces the plugin "search": remove that from mkdocs.yml')

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        search = page.meta.get("search")
        is_excluded = isinstance(search, dict) and search.get("exclude")
        is_draft = page.file.inclusion.is_excluded()  # type: ignore[no-untyped-call]
        return with_search(output, get_relative_url(".", page.url), NOINDEX if is_excluded or is_draft else "")

    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        """The error page may be shown under any path, so it links from the host's root."""
        if template_name != "404.html":
            return output_content
        return with_search(output_content, re.sub(r"^\w+://[^/]*", "", config.site_url or ""), NOINDEX)

    # After the plugins that write or change pages.
    @event_priority(-200)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            index_folder(config.site_dir, project_folder(config), log.info, log.warning)
        except FindlingError as error:
            raise PluginError(f"Findling: {error}") from error

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., object]) -> None:
        if os.path.exists(settings := os.path.join(project_folder(config), "findling.toml")):
            server.watch(settings)
