"""Wagtail as `wagtail start` makes it, in an environment of its own, with the same products and listings."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.bench.large_shop import product
from tests.bench.rig import running
from tests.support.emulator import free_port

_MODELS = """
from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page


class HomePage(Page):
    pass


class ProductPage(Page):
    vendor = models.CharField(max_length=100, db_index=True)
    price = models.DecimalField(max_digits=8, decimal_places=2, db_index=True)
    description = RichTextField()


class ListingPage(Page):
    vendor = models.CharField(max_length=100, blank=True)

    def get_context(self, request):
        products = ProductPage.objects.live().order_by("price")
        if self.vendor:
            products = products.filter(vendor=self.vendor)
        return super().get_context(request) | {"products": products[:24]}
"""
# As cheap as it can be: with no base template, and no `pageurl`.
_LISTING = """<!DOCTYPE html><title>{{ page.title }}</title><ul>{% for each in products %}
<li><a href="/products/{{ each.slug }}/">{{ each.title }}</a> {{ each.price }}</li>{% endfor %}</ul>"""
_FILLING = """
import json
from django.db import transaction
from home.models import HomePage, ListingPage, ProductPage

with transaction.atomic():
    home = HomePage.objects.get()
    home.add_child(instance=ListingPage(title="all", slug="all"))
    home.add_child(instance=ListingPage(title="vendor", slug="vendor", vendor="Vendor 7"))
    shelf = home.add_child(instance=ListingPage(title="products", slug="products"))
    for number, values in enumerate(json.load(open("products.json"))):
        shelf.add_child(instance=ProductPage(slug=f"p{number}", **values))
"""
_SETTINGS = 'DEBUG = False\nSECRET_KEY = "unused"\nALLOWED_HOSTS = ["127.0.0.1"]\n'
_ENV = {"DJANGO_SETTINGS_MODULE": "peer.settings.production", "NO_GCE_CHECK": "true"}


@contextmanager
def running_wagtail(size):
    """Under one gunicorn worker. It may not be listening yet."""
    folder = Path(tempfile.gettempdir(), "storewright-wagtail")
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", sys.executable, folder], check=True)
    install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", folder]
    subprocess.run([*install, "wagtail==8.1.*", "gunicorn"], check=True)
    project = folder / f"site-{size}"
    if not (project / "filled").exists():
        _start_project(folder / "bin", project, size)
    port = free_port()
    words = ["--chdir", project, "--bind", f"127.0.0.1:{port}", "peer.wsgi"]
    with running(folder / "bin/gunicorn", *words, env=os.environ | _ENV) as process:
        process.port = port
        yield process


def _start_project(programs, project, size):
    def run(program, *words):
        command = [programs / program, *words]
        subprocess.run(command, cwd=project, env=os.environ | _ENV, check=True, stdout=subprocess.DEVNULL)

    shutil.rmtree(project, ignore_errors=True)
    project.mkdir()
    subprocess.run([programs / "wagtail", "start", "peer", project], check=True, stdout=subprocess.DEVNULL)
    (project / "home/models.py").write_text(_MODELS)
    (project / "home/templates/home/listing_page.html").write_text(_LISTING)
    (project / "peer/settings/local.py").write_text(_SETTINGS)
    rows = [
        {
            "title": each["title"],
            "vendor": each["vendor"],
            "price": str(each["variants"][0]["price"]),
            "description": each["description"]["value"],
        }
        for each in map(product, range(size))
    ]
    (project / "products.json").write_text(json.dumps(rows))
    run("python", "manage.py", "makemigrations")
    run("python", "manage.py", "migrate")
    run("python", "manage.py", "collectstatic", "--noinput")
    run("python", "manage.py", "shell", "-c", _FILLING)
    (project / "filled").touch()
