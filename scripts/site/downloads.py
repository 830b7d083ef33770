"""What a page offers to those who want to run it: notebooks, the wheel, Colab and Binder."""

import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from ..exercises import blank_copy, blank_name
from ..project import read
from ..wheel import build_wheel
from .standalone import standalone

FOLDER = "downloads"


class Repository(NamedTuple):
    """A project on GitHub, which is the only host from which Colab opens notebooks."""

    name: str
    branch: str

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    def launchers(self, path: str) -> dict[str, str]:
        name, branch = self
        return {
            "colab": f"https://colab.research.google.com/github/{name}/blob/{branch}/{path}",
            "install": f"%pip install git+{self.url}@{branch}",
            "binder": f"https://mybinder.org/v2/gh/{name}/{quote(branch, '')}?labpath={path}",
        }


def find_repository(_app: Sphinx, config: Config) -> None:
    """Take the repository from the options that Jupyter Book meant for its own theme."""
    options, config.html_theme_options = config.html_theme_options, {}
    if url := options.get("repository_url"):
        match = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", url)
        if not match:
            raise ConfigError(f"repository.url must be https://github.com/OWNER/NAME; got {url}")
        config.repository = Repository(match[1], options["repository_branch"])


def start(app: Sphinx) -> None:
    """Build the wheel afresh."""
    if app.builder.name == "html":
        folder = Path(app.outdir) / FOLDER
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("*.whl"):
            old.unlink()
        build_wheel(folder)


def offer(app: Sphinx, page: str, _template: str, context: dict[str, Any], _tree: object) -> None:
    """Write the page's notebook for download, and tell the template what there is."""
    source = Path(app.srcdir) / f"{page}.ipynb"
    if app.builder.name != "html" or page == app.config.root_doc or not _has_code(source):
        return
    notebook, exercises = read(source), source.parents[1] / "exercises" / source.name
    folder, repository = Path(app.outdir) / FOLDER, app.config.repository
    files = {"Notebook": source.name}
    if source.parent.name in ("chapters", "exercises") and _has_code(exercises):
        files["Blank exercises"] = blank_name(source)
    if source.parent.name == "exercises":
        del files["Notebook"]  # it holds the solutions
        notebook = blank_copy(notebook)
    elif repository:
        context["launch"] = repository.launchers(f"{page}.ipynb")
    name = next(iter(files.values()))
    place = page.rpartition("/")[0]
    online = f"{repository.url}/blob/{repository.branch}/{place}" if repository else ""
    bibliography = app.env.domaindata["cite"]["bibdata"].data.entries
    nbformat.write(standalone(notebook, online, bibliography), folder / name)
    files["Library"] = wheel = next(folder.glob("*.whl")).name
    context["downloads"] = {label: f"{FOLDER}/{file}" for label, file in files.items()}
    context["command"] = f'pip install "{wheel}[lab]" && jupyter lab {name}'


def _has_code(path: Path) -> bool:
    """False of a Markdown page, and of the stub that stands for a page left out of an edition."""
    return path.exists() and any(cell.cell_type == "code" for cell in read(path).cells)
