"""A chapter and its blank exercises, as downloaded, in a real JupyterLab."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect

from .visit import LAPTOP, shown_picture

pytestmark = pytest.mark.browser

CHAPTER, EXERCISES = "02_least_squares.ipynb", "02_least_squares_exercises.ipynb"
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # draw the cells off screen too
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
PROSE = """cells => cells.map(cell => {
  const text = cell.cloneNode(true);
  text.querySelectorAll('.cm-editor, pre, code, .katex, mjx-container').forEach(n => n.remove());
  return text.textContent;
}).join('\\n')"""
RAW = r".{0,30}(?:\\[a-zA-Z(\[]|\$|:::|:label:|ch2-|\{(?:eq|cite|prf)\b|Unknown).{0,30}"


@pytest.fixture(scope="module")
def lab(site, tmp_path_factory):
    """The address of a server on this machine, with settings and a folder of its own."""
    work, home = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("jupyter")
    for name in (CHAPTER, EXERCISES):
        shutil.copy(site / "downloads" / name, work)
    for name, values in SETTINGS.items():
        path = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    env = os.environ | {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    # Running a notebook makes it trusted. So does this, at once.
    trust = "from nbformat.sign import TrustNotebookApp as App; App.launch_instance()"
    subprocess.run([sys.executable, "-c", trust, CHAPTER], cwd=work, env=env, check=True)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"]
    with subprocess.Popen(command, cwd=work, env=env) as server:
        try:
            while not list(home.glob("jpserver-*-open.html")):
                assert server.poll() is None, "JupyterLab did not start."
                time.sleep(0.2)
            found = json.loads(next(home.glob("jpserver-*.json")).read_text())
            yield f"{found['url']}doc/tree/{{}}?token={found['token']}"
        finally:
            server.terminate()


def opened(browser, url, last_words):
    page = browser.new_page(viewport=LAPTOP)
    page.set_default_timeout(120_000)
    page.goto(url)
    page.locator(".jp-Notebook .myst").get_by_text(last_words).last.wait_for()
    return page


def prose(page):
    assert page.locator(".katex-error, mjx-merror").count() == 0
    return page.locator(".jp-MarkdownCell, .jp-OutputArea-output").evaluate_all(PROSE)


def test_a_chapter_reads_properly_and_its_sliders_and_questions_work(browser, lab):
    with opened(browser, lab.format(CHAPTER), "References") as page:
        page.locator(".mlbook-quiz mjx-container").last.wait_for(state="attached")
        text = prose(page)
        assert re.findall(RAW, text) == []
        assert "Cook (1977)" in text
        assert re.search(r"Theorem\s1\s*\(The normal equations\)", text)
        expect(page.locator('a[href="#ch2-gradient"]').first).to_have_text(re.compile(r"\(\d+\)"))
        expect(page.locator("#ch2-gradient")).to_have_count(1)
        fold = page.locator("details", has_text="Pivoting, and the other helpers").last
        expect(fold.get_by_text("independent_columns").first).to_be_hidden()
        fold.locator("summary").click()
        expect(fold.get_by_text("independent_columns").first).to_be_visible()
        figure = page.locator(".mlbook-slider").first
        before = shown_picture(figure)
        figure.locator("input").press("ArrowLeft")
        assert shown_picture(figure) != before
        page.locator(".mlbook-wrong summary").first.click()
        expect(page.locator(".mlbook-wrong p").first).to_be_visible()


def test_blank_exercises_read_properly_and_a_check_asks_for_an_answer(browser, lab):
    with opened(browser, lab.format(EXERCISES), "Exercise 2.10") as page:
        assert re.findall(RAW, prose(page)) == []
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        page.get_by_text("Not yet. There is no answer so far").wait_for()
