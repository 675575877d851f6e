"""A shop made with django-oscar and its own theme, saved as static pages."""

import html
import re
import secrets
import shutil
from decimal import Decimal
from pathlib import Path
from urllib.parse import urljoin

import django
import oscar
import oscar.defaults
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.test import Client
from django.urls import include, path
from products import Product, debian_games

# The catalogue with its categories, products and paging, and two pages that every shop has.
SAVED = re.compile(r"/(catalogue/((category/.+/|[^/]+/)?)(\?page=\d+)?|basket/|accounts/login/)")
# Django reads the routes from this module.
urlpatterns: list = []


def start_oscar(media: Path) -> None:
    processors = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
                  "django.contrib.messages.context_processors.messages", "oscar.apps.search.context_processors.search_form",
                  "oscar.apps.checkout.context_processors.checkout", "oscar.core.context_processors.metadata"]
    defaults = {name: value for name, value in vars(oscar.defaults).items() if name.startswith("OSCAR_")}
    settings.configure(
        **defaults | {"OSCAR_SHOP_NAME": "Games Corner"},
        MEDIA_ROOT=media, MEDIA_URL="/media/", STATIC_URL="/static/",
        SECRET_KEY=secrets.token_hex(), SITE_ID=1, ALLOWED_HOSTS=["testserver"], ROOT_URLCONF=__name__, USE_TZ=True,
        INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
        HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}},
        AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend"],
        MIDDLEWARE=["django.contrib.sessions.middleware.SessionMiddleware", "django.contrib.auth.middleware.AuthenticationMiddleware",
                    "django.contrib.messages.middleware.MessageMiddleware", "oscar.apps.basket.middleware.BasketMiddleware"],
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True,
                    "OPTIONS": {"context_processors": processors}}])
    django.setup()
    urlpatterns.append(path("", include(apps.get_app_config("oscar").urls[0])))
    call_command("migrate", verbosity=0, skip_checks=True)


def stock(products: list[Product]) -> None:
    # Models can be imported only once Django has started.
    from oscar.apps.catalogue.categories import create_from_breadcrumbs
    from oscar.apps.catalogue.models import ProductClass
    from oscar.apps.partner.models import Partner

    games, partner = ProductClass.objects.create(name="Game"), Partner.objects.create(name="Warehouse")
    for product in products:
        description = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in product.paragraphs)
        item = games.products.create(upc=product.code, title=product.title, description=description)
        item.categories.add(create_from_breadcrumbs(f"Games > {product.category}"))
        item.stockrecords.create(partner=partner, partner_sku=product.code, price=Decimal(product.cents) / 100,
                                 num_in_stock=product.cents // 100 % 12)
        for name, value in product.attributes.items():
            games.attributes.get_or_create(name=name, code=name.lower(), type="text")[0].save_value(item, value)


def static_path(url: str) -> str:
    return re.sub(r"\?page=(\d+)$", r"page/\1/", url.removesuffix("?page=1"))


def save_pages(site: Path) -> None:
    """Follow the links from the catalogue, and give its `?page=` addresses paths that a static host can serve."""
    client, urls = Client(), ["/catalogue/"]
    for url in urls:
        # Else each page would list the products that were saved before it, as recently viewed.
        client.cookies.clear()
        page = client.get(url).content.decode()
        for href in dict.fromkeys(re.findall(r'href="([/?][^"]*)"', page)):
            target = urljoin(url, href).removesuffix("?page=1")
            if SAVED.fullmatch(target):
                page = page.replace(f'href="{href}"', f'href="{static_path(target)}"')
                if target not in urls:
                    urls.append(target)
        folder = site / static_path(url).strip("/")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "index.html").write_text(page)


def games(work: Path, site: Path) -> None:
    static = shutil.copytree(Path(oscar.__file__).with_name("static"), site / "static", ignore=shutil.ignore_patterns("tinymce"))
    # The picture of each product that has none.
    (site / "media").mkdir()
    shutil.copy(static / "oscar/img/image_not_found.jpg", site / "media")
    start_oscar(site / "media")
    stock(debian_games(work))
    save_pages(site)
    # Oscar's home page is its catalogue.
    shutil.copy(site / "catalogue/index.html", site)
