"""The built site, as files."""

import os
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from sphinx_external_toc.parsing import parse_toc_yaml

from scripts.project import ROOT

SITE = Path(os.environ.get("MLBOOK_SITE", ROOT / "_build/html")).resolve()
PAGES = [f"{name}.html" for name in [*parse_toc_yaml(ROOT / "_toc.yml"), "search"]]
CHAPTERS = [name for name in PAGES if "/chapters/" in name]
SAMPLE = "book/chapters/02_least_squares.html"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return Counter(node["id"] for node in parsed(path).find_all(id=True))


def zipped_notebooks(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".ipynb")]
        return {name: nbformat.reads(archive.read(name).decode(), as_version=4) for name in names}


def assert_links_lead_somewhere(site, here):
    for node in parsed(here).select("[href], [src]"):
        url = urlsplit(node.get("href") or node["src"])
        if not url.scheme:
            target = (here.parent / unquote(url.path)).resolve() if url.path else here
            assert target.is_relative_to(site), (here, url)
            assert target.is_file(), (here, url)
            assert not url.fragment or anchors(target)[unquote(url.fragment)] == 1, (here, url)
