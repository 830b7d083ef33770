"""What the site's files show without a browser: links, alt text and downloads."""

import re
import zipfile

import nbformat
import pytest

from scripts.project import read

from .built import CHAPTERS, PAGES, assert_links_lead_somewhere, parsed

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("name", PAGES)
def test_every_link_and_anchor_leads_somewhere(site, name):
    assert_links_lead_somewhere(site, site / name)


@pytest.mark.parametrize("name", PAGES)
def test_every_equation_theorem_figure_and_exercise_links_to_itself(site, name):
    for node in parsed(site / name).select("div.math, div.proof, figure, section[id^=exercise-]"):
        names = {f"#{part['id']}" for part in [node, *node.select("span[id]")]}
        assert names & {link["href"] for link in node.select("a")}, node.text[:80]


@pytest.mark.parametrize("name", PAGES)
def test_every_picture_is_described_in_a_sentence(site, name):
    for image in parsed(site / name).select("article img"):
        assert len(image["alt"].split()) >= 8, image["alt"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_offers_its_files_and_the_command_that_runs_them(site, name):
    page = parsed(site / name)
    chapter, blank, wheel = [(site / name).parent / a["href"] for a in page.select("a[download]")]
    command = f'pip install "{wheel.name}[lab]" && jupyter lab {chapter.name}'
    assert page.select_one(".command").text == command
    assert "# your code here" in blank.read_text(encoding="utf-8")
    assert "SOLUTION" not in blank.read_text(encoding="utf-8")
    with zipfile.ZipFile(wheel) as archive:
        (metadata,) = [name for name in archive.namelist() if name.endswith("/METADATA")]
        assert b"Provides-Extra: lab" in archive.read(metadata)


def test_downloaded_notebooks_need_no_other_page(site):
    paths = list((site / "downloads").glob("*.ipynb"))
    assert paths
    for path in paths:
        notebook = read(path)
        nbformat.validate(notebook)
        dead = r"\]\((?!https:)[^)\s]*\.(?:ipynb|md)[^)]*\)|\{(?:cite|doc|term)[:}].{20}"
        assert re.findall(dead, nbformat.writes(notebook)) == [], path.name


def test_no_homework_reaches_the_site(site):
    assert not [path for path in site.rglob("*") if "homework" in str(path.relative_to(site))]
    assert "book/homework/" not in (site / "searchindex.js").read_text(encoding="utf-8")
