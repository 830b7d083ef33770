"""Build only some notebooks, and photograph them: python -m scripts.preview NOTEBOOK ..."""

import argparse
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page

from .browser import chromium, open_typeset
from .edition import build_edition
from .project import ROOT

SLICE = 1900  # pixels of the page in each screenshot


def photograph(page: Page, folder: Path, name: str) -> None:
    """Save the article, with proofs and solutions unfolded, as numbered screenshots."""
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # book.js unfolds the page
    for problem in page.locator("mjx-merror").all():
        print(f"{name}: bad mathematics: {problem.text_content()}")
    box = page.locator("article").bounding_box()
    assert box is not None
    for count, top in enumerate(range(int(box["y"]), int(box["y"] + box["height"]), SLICE)):
        page.evaluate("top => window.scrollTo({top, behavior: 'instant'})", top - 60)
        clip = {"x": box["x"], "y": 0, "width": box["width"], "height": SLICE + 60}
        page.screenshot(path=folder / f"{name}-{count:02}.png", clip=clip)  # type: ignore[arg-type]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=lambda path: Path(path).resolve())
    paths = parser.parse_args().paths
    folder = ROOT / "_build" / "preview" / paths[0].stem
    shutil.rmtree(folder, ignore_errors=True)
    status = build_edition(paths, folder)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": SLICE + 60})
        for path in paths:
            built = folder / "_build/html" / path.relative_to(ROOT).with_suffix(".html")
            if not built.exists():
                sys.exit(f"No page was built for {path}. Only those in _toc.yml have one.")
            open_typeset(page, built.as_uri())
            photograph(page, folder, f"{path.parent.name}-{path.stem}")
    print(f"Screenshots are in {folder.relative_to(ROOT)}")
    sys.exit(status)


if __name__ == "__main__":
    main()
